# %% two-models
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import regnotes as rn

bike, pima = rn.data.load("bike_daily"), rn.data.load("pima")
line = rn.lm("rentals ~ temperature", bike)
curve = rn.glm("diabetes ~ glu", pima, family="binomial")
degrees = pd.DataFrame({"temperature": np.linspace(-6, 33, 2)})
glucose = pd.DataFrame({"glu": np.linspace(50, 200, 80)})

fig, (left, right) = plt.subplots(1, 2, figsize=(4.6, 2.3))
left.scatter(bike["temperature"], bike["rentals"], s=7, alpha=0.5)
left.plot(degrees, line.predict(degrees), color="C1")
left.set(title="How many?", xlabel="Temperature (°C)", ylabel="Rentals", yticks=[])
right.plot(pima["glu"], pima["diabetes"], "|", alpha=0.35, ms=7)
right.plot(glucose, curve.predict(glucose), color="C1")
right.set(title="Yes or no?", xlabel="Glucose", ylabel="Onset of diabetes", yticks=[0, 1])
assert line.coef["temperature"] > 0 and curve.coef["glu"] > 0
