# The site's address and its repository are set here and nowhere else.
# Until they are, no page, citation or download shows an address.
site_url: ""
repo_url: ""

site_name: 회귀분석 노트 | Regression Notes
site_author: 회귀분석 노트 집필진 | The Regression Notes authors
copyright: 글과 그림은 CC BY 4.0, 코드는 MIT 라이선스를 따른다. | Text and figures CC BY 4.0; code MIT.

theme:
  name: material

plugins:
  - regnotes:
      edition: "2.0"
      year: 2027
      pdf: !ENV [REGNOTES_PDF, false]

# What these pages are made from is not for download.
exclude_docs: |
  /reference/api/ko/
  /reference/phrase-book/*.toml

# Each entry is a folder below docs/. Chapters are numbered in this order.
nav:
  - .
  - 1부 단순선형회귀 | Part I. Simple linear regression:
      - linear/simple-model
      - linear/least-squares
      - linear/inference
      - linear/maximum-likelihood
      - linear/loss-functions
      - linear/weighted-least-squares
      - linear/why-least-squares
  - 2부 다중선형회귀 | Part II. Multiple linear regression:
      - linear/multiple-regression
      - linear/normal-theory
      - linear/categories-and-curves
      - linear/diagnostics
      - linear/comparing-models
      - linear/linear-hypotheses
  - 3부 모형 다듬기와 고르기 | Part III. Improving and choosing a model:
      - linear/transformations
      - linear/correlated-errors
      - linear/bootstrap
      - linear/variable-selection
      - linear/ridge-and-lasso
      - linear/causal-claims
  - 4부 로지스틱 회귀 | Part IV. Logistic regression:
      - logistic/odds-and-logit
      - logistic/fitting-logistic
      - logistic/deviance
      - logistic/effects
      - logistic/conditional-density
      - logistic/logistic-diagnostics
      - logistic/prediction
      - logistic/discriminant-analysis
  - 5부 범주와 횟수 | Part V. Categories and counts:
      - logistic/multinomial-and-ordinal
      - logistic/poisson
  - 실습 | Labs:
      - labs/linear-analysis
      - labs/logistic-analysis
      - labs/seoul-bike
      - labs/your-own-data
      - labs/try-it
  - 부록 | Reference:
      - reference/notation
      - reference/formulas
      - reference/glossary
      - reference/data
      - reference/phrase-book
      - reference/teaching
      - reference/api
      - reference/reading-the-code
      - reference/speed
