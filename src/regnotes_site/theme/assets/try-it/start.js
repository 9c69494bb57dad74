// "Try it on your data": all that loads before the reader chooses a file.
export function connectTryIt(root, words) {
  const input = root.querySelector("input[type=file]");
  const failed = () => (root.querySelector("[role=status]").textContent = words.failed);
  const open = (file, sample) => import("./page.js").then((page) => page.open(root, file, sample), failed);

  root.querySelector(".choose").addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const [file] = input.files;
    input.value = ""; // so that the same file, once mended, can be chosen again
    if (file) open(file);
  });
  root.querySelector(".sample").addEventListener("click", async ({ currentTarget: { dataset } }) => {
    const response = await fetch(dataset.address).catch(Response.error);
    if (!response.ok) return failed();
    const file = new File([await response.blob()], dataset.address.split("/").pop());
    return open(file, dataset.model.split(" "));
  });
}
