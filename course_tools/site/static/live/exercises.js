// Turns an exercise page's cells into boxes to write in, run and check.
import { LOADING, showDemo } from "./demos.js";
import { button, make } from "./elements.js";
import { record } from "./progress.js";
import { isReady, python, root, stop } from "./python.js";
import { follow, read, write } from "./saved.js";
import { makeTransfer } from "./transfer.js";

export const boxes = [...document.querySelectorAll("[data-box]")].map((element) => ({
  ...JSON.parse(element.dataset.box),
  element,
}));
export const textOf = (box) => read(box.key) ?? box.start;

// Ties an editor or a text area to its box's saved text.
function keepSaved(box, input) {
  follow(() => input.value === textOf(box) || (input.value = textOf(box)));
  return () => {
    write(box.key, input.value);
    if (read(`status ${box.key}`)) record(box.key, null); // it has to be checked again
  };
}

function showResult(output, { printed, error, failure, html, demo }, key, needs) {
  output.replaceChildren();
  output.setAttribute("aria-busy", "false");
  if (printed) output.append(make("pre", { tabIndex: 0 }, printed));
  if (error) output.append(make("pre", { className: "error", tabIndex: 0 }, error));
  if (failure) output.lastChild.dataset.failure = failure;
  if (html) output.append(make("div", { innerHTML: html })); // our own, with the student's text escaped
  if (demo) {
    showDemo(output.appendChild(make("div", { className: "demo" })), demo, key, needs);
  }
  if (!output.childElementCount) output.append(make("p", { className: "sign" }, "It ran, and printed nothing."));
}

// An answer sees the set-up and the answers above it. Other cells see the examples above them too.
function earlierThan(box) {
  const kinds = ["set-up", "answer", ...(box.kind === "example" ? ["example"] : [])];
  return boxes.slice(0, boxes.indexOf(box)).filter(({ kind }) => kinds.includes(kind)).map(textOf);
}

function makeCodeBox(box, makeEditor, needs) {
  const [output, hints] = [0, 1].map(() => make("div", { className: "result", ariaLive: "polite" }));
  const ask = async (place, call, given) => {
    const sign = make("p", { className: "sign" }, isReady ? "Running… " : `${LOADING} `);
    sign.append(button("Stop", () => stop(), "stop-python"));
    place.replaceChildren(sign);
    place.setAttribute("aria-busy", "true");
    try {
      const result = await python(needs, { call, with: given });
      showResult(place, result, box.key, needs);
      if (result.status && given.source === textOf(box)) record(box.key, result.status);
    } catch (error) {
      // The search for the faulty line runs edited code, which can crash numpy.
      const mayRetry = error.failure === "crashed" && given.check && given.search !== false;
      if (mayRetry) return ask(place, call, { ...given, search: false });
      showResult(place, { error: error.message, failure: error.failure });
    }
  };
  const run = () =>
    ask(output, "cells.run", { key: box.key, earlier: earlierThan(box), source: textOf(box), check: box.check ?? "" });

  const frame = make("div", { className: "editor" });
  const label = { answer: `Your code for ${box.key}`, scratch: "Code to try" }[box.kind] ?? "Code";
  const editor = makeEditor(frame, { text: textOf(box), label, onRun: run, onChange: () => save() });
  const save = keepSaved(box, editor);
  frame.addEventListener("focusin", () => isReady || python(needs).catch(() => {}));

  const actions = make("div", { className: "actions" }, button(box.check ? "Check" : "Run", run, "primary"));
  if (box.check) {
    actions.append(button("Hint", () => ask(hints, "cells.hint", { name: box.key }), "show-hint"));
    follow(() => (box.element.dataset.status = read(`status ${box.key}`) ?? ""));
  }
  actions.append(make("span", { className: "keys" }, "Shift + Enter runs it. Esc, then Tab, leaves the box."));
  return [frame, actions, output, hints];
}

export async function showExercises(needs) {
  const { makeEditor } = await import(new URL("python/editor.js", root));
  for (const box of [...boxes]) {
    box.element.dataset.key = box.key;
    box.start = box.kind === "written" ? "" : box.given;
    if (box.kind === "written") {
      const area = make("textarea", { ariaLabel: "Your answer", placeholder: "Your answer", rows: 4 });
      area.oninput = keepSaved(box, area);
      box.element.replaceChildren(area);
    } else if (box.kind === "set-up") {
      box.element.querySelector("pre").replaceWith(...makeCodeBox(box, makeEditor, needs));
    } else {
      box.element.replaceChildren(...makeCodeBox(box, makeEditor, needs));
    }
    if (box.kind !== "answer") continue;
    const fold = make("details", { className: "scratch" }, make("summary", {}, "Try things"));
    const scratch = { kind: "scratch", key: `try ${box.key}`, cell: box.checkCell, start: "" };
    boxes.splice(boxes.indexOf(box) + 1, 0, scratch);
    fold.append(make("p", {}, `Call ${box.key} here on numbers of your own, and print what you like.`));
    fold.append(...makeCodeBox(scratch, makeEditor, needs));
    follow(() => textOf(scratch) && (fold.open = true));
    box.element.append(fold);
  }
  return makeTransfer(boxes, textOf, needs);
}
