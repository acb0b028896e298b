// Downloads the page's answers as the ordinary notebook, and loads such a notebook back.
import { button, make } from "./elements.js";
import { python } from "./python.js";
import { catchUp, write } from "./saved.js";

const address = new URL(`${location.pathname.replace(/\.html$/, "")}.ipynb`, location.href);
const LARGEST = 50e6; // bytes, as for grading

export async function makeTransfer(boxes, textOf, needs) {
  const blank = await (await fetch(address)).text();
  const said = make("p", { className: "sign", role: "status" }, "Your work is saved in this browser as you type.");

  function download() {
    const notebook = JSON.parse(blank);
    notebook.cells = notebook.cells.flatMap((cell) => {
      const box = boxes.find((each) => each.cell === cell.id);
      if (!box || textOf(box) === box.start) return [cell];
      const filled = { ...cell, source: textOf(box) };
      return box.kind === "scratch" ? [cell, { ...filled, id: `try-${cell.id}` }] : [filled];
    });
    const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
    const name = decodeURIComponent(address.pathname.split("/").pop());
    make("a", { href: URL.createObjectURL(file), download: name }).click();
  }

  async function load(file) {
    if (file.size > LARGEST) throw Error("The file is over the limit of 50 MB.");
    const places = boxes.map(({ cell, key, kind }) => ({ cell, key, kind }));
    const given = { text: await file.text(), blank: JSON.parse(blank), boxes: places };
    const { found, error } = await python(needs, { call: "uploads.read", with: given });
    if (error) throw Error(error);
    const changed = boxes.filter((box) => ![undefined, box.given, textOf(box)].includes(found[box.key]));
    const replaces = changed.some((box) => textOf(box) !== box.start);
    if (replaces) download();
    for (const box of changed) {
      write(box.key, found[box.key]);
      write(`status ${box.key}`, null);
    }
    catchUp();
    const kept = replaces ? " What this page held before is in your downloads." : "";
    return `Loaded ${file.name}. Boxes changed: ${changed.length}.${kept}`;
  }

  const chooser = make("input", { type: "file", accept: ".ipynb", hidden: true });
  chooser.onchange = async () => {
    said.textContent = "Reading the notebook…";
    said.setAttribute("aria-busy", "true");
    try {
      said.textContent = await load(chooser.files[0]);
      said.dataset.outcome = "loaded";
    } catch (error) {
      said.textContent = `Nothing was changed. ${error.message}`;
      said.dataset.outcome = "rejected";
    }
    said.setAttribute("aria-busy", "false");
    chooser.value = "";
  };
  const actions = [
    button("Download my answers", download, "download-answers"),
    button("Load a notebook", () => chooser.click(), "load-notebook"),
  ];
  return make("div", { className: "transfer" }, make("div", { className: "actions" }, ...actions, chooser), said);
}
