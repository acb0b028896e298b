// Shows a demo's picture, and reports the pointer and the keys. Python decides what they do.

const KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", " ", "Enter"];

// Sends one event at a time. Of the drag events that wait meanwhile, only the last is kept.
export function inTurn(send) {
  const waiting = [];
  let busy = false;
  const next = () => {
    busy = waiting.length > 0;
    if (busy) send(waiting.shift());
  };
  const report = (event) => {
    if (event.replaceable && waiting.at(-1)?.replaceable === event.replaceable) waiting.pop();
    waiting.push(event);
    if (!busy) next();
  };
  return { report, next, isIdle: () => waiting.length === 0 };
}

function panelHtml({ view, pixels, still, targets }, id) {
  const layer = (name, inner) => `<svg class="${name}" viewBox="${view.join(" ")}">${inner}</svg>`;
  return `<div class="panel" style="--pixels:${pixels};aspect-ratio:${view[2]}/${view[3]}">
    ${layer("still", still.replaceAll("@id@", id) + targets)}${layer("marks", "")}</div>`;
}

function watchPointer(panel, report) {
  let dragged = null;
  const send = (grip, event, first) => {
    const screen = panel.lastElementChild.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(screen);
    report({ grip, at: [x, y], first, replaceable: !first });
  };
  const gripOf = (event) => Number(event.target.closest("[data-grip]")?.dataset.grip ?? NaN);
  let clicks = false;
  panel.addEventListener("pointerdown", (event) => {
    const grip = gripOf(event);
    if (Number.isNaN(grip) || event.button !== 0) return;
    // A finger on anything but a handle may be scrolling the page, so wait for a tap.
    const isMouse = event.pointerType !== "touch";
    clicks = !event.target.matches(isMouse ? ".handle, .area" : ".handle");
    if (clicks) return;
    dragged = grip;
    panel.setPointerCapture(event.pointerId);
    panel.classList.add("dragging");
    send(grip, event, true);
  });
  panel.addEventListener("pointermove", (event) => dragged !== null && send(dragged, event, false));
  panel.addEventListener("lostpointercapture", () => {
    dragged = null;
    panel.classList.remove("dragging");
  });
  panel.addEventListener("click", (event) => {
    if (clicks && !Number.isNaN(gripOf(event))) send(gripOf(event), event, true);
  });
  const keepStill = (event) => event.target.matches(".handle") && event.preventDefault();
  panel.addEventListener("touchstart", keepStill, { passive: false });
}

// Fills `root` with the scene, and returns the function that shows each new picture.
export function mount(root, scene, report) {
  const id = `demo${Math.random().toString(36).slice(2)}`;
  root.classList.add("picture");
  root.innerHTML = `<div class="panels" role="img">
      ${scene.panels.map((panel) => panelHtml(panel, id)).join("")}</div>
    <div class="captions"><ul class="legend">${scene.legend}</ul></div>
    <p class="readout" role="status"></p>`;
  root.querySelector(".panels").setAttribute("aria-label", scene.alt);
  for (const panel of root.querySelectorAll(".panel")) watchPointer(panel, report);

  let focused = null;
  const markCursor = () => {
    for (const cursor of root.querySelectorAll(".cursor")) {
      cursor.classList.toggle("shown", Number(cursor.dataset.grip) === focused);
    }
  };
  scene.grips.forEach(({ hint, keys }, grip) => {
    const button = Object.assign(document.createElement("button"), { className: "grip" });
    button.append(hint, Object.assign(document.createElement("span"), { textContent: keys }));
    button.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys
    button.onfocus = button.onblur = ({ type }) => {
      focused = type === "focus" ? grip : null;
      markCursor();
    };
    button.onkeydown = (event) => {
      if (!KEYS.includes(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
      report({ grip, key: event.key, shift: event.shiftKey });
    };
    root.querySelector(".captions").append(button);
  });

  const [layers, readout] = [root.querySelectorAll(".marks"), root.querySelector(".readout")];
  let shown = [];
  return ({ marks, text }) => {
    marks.forEach((svg, n) => svg === shown[n] || (layers[n].innerHTML = svg));
    shown = marks;
    if (readout.textContent !== text) readout.textContent = text;
    markCursor();
  };
}
