// Moves between screens, turns keys into clicks and slider moves, and fits text to its box.

const CONNECTION_CHECK_MILLISECONDS = 3000;

const byId = (id) => document.getElementById(id);
const screens = [...document.querySelectorAll(".screen")];
let current = screens[0];
const all = (selector) => [...current.querySelectorAll(selector)];
const press = (selector, index = 0) => all(selector)[index]?.click();

function fit(part) {
  const bounds = part.getBoundingClientRect();
  const padding = parseFloat(getComputedStyle(part).paddingBottom);
  const overflows = (child) => {
    const box = child.getBoundingClientRect();
    return box.bottom > bounds.bottom - padding + 0.5 || box.right > bounds.right + 0.5;
  };
  for (let percent = 100; percent >= 50; percent -= 2) {
    part.style.setProperty("--fit", percent / 100);
    if (![...part.children].some(overflows)) break;
  }
}

const STAGES = ["question", "figure", "answer"];
const stageOf = (screen) => STAGES.indexOf(screen.dataset.stage);
const refresh = () => all("header, .vote, .answer, .buttons").forEach(fit);

// The address holds the screen and its stage, so that a reload comes back to both.
function show(index, stage) {
  if (!screens[index]) return;
  if (screens[index] !== current && all(".play")[0]?.textContent === "Pause") press(".play");
  current = screens[index];
  current.dataset.stage = stage;
  for (const screen of screens) screen.classList.toggle("current", screen === current);
  byId("place").textContent = `${index + 1} of ${screens.length}`;
  byId("previous").disabled = index === 0 && stage === "question";
  byId("next").disabled = index === screens.length - 1 && stage === "answer";
  byId("next").textContent = ["Show the figure", "Show the answer", "Next question"][stageOf(current)];
  history.replaceState(null, "", `${location.pathname}#${index + 1}-${stage}`);
  refresh();
}

function advance(by) {
  const place = screens.indexOf(current) * STAGES.length + stageOf(current) + by;
  show(Math.floor(place / STAGES.length), STAGES[place % STAGES.length]);
}

const toggle = (stage) =>
  show(screens.indexOf(current), current.dataset.stage === stage ? "figure" : stage);
const reveal = () => toggle("answer");

function holdPicture() {
  const grips = all(".grip");
  grips[(grips.indexOf(document.activeElement) + 1) % grips.length]?.focus();
}

const inputOf = (control) => control?.querySelector(".noUi-handle, select");

function choose(control) {
  for (const other of control.parentNode.children) other.classList.toggle("chosen", other === control);
}

function selectControl(by) {
  const controls = all(".control");
  const chosen = controls.findIndex((control) => control.matches(".chosen"));
  choose(controls.at((chosen + by) % controls.length));
}

function moveControl(by, largeStep) {
  const input = inputOf(all(".control.chosen")[0]);
  if (input?.matches("select")) {
    input.selectedIndex = Math.min(Math.max(input.selectedIndex + by, 0), input.length - 1);
    input.dispatchEvent(new Event("change", { bubbles: true }));
  } else {
    const [down, up] = largeStep ? ["PageDown", "PageUp"] : ["ArrowLeft", "ArrowRight"];
    input?.dispatchEvent(new KeyboardEvent("keydown", { key: by > 0 ? up : down }));
  }
}

const KEYS = {
  pagedown: () => advance(1),
  pageup: () => advance(-1),
  arrowdown: () => selectControl(1),
  arrowup: () => selectControl(-1),
  arrowright: (shift) => moveControl(1, shift),
  arrowleft: (shift) => moveControl(-1, shift),
  a: reveal,
  b: reveal, // a clicker's "blank screen" button sends one of these two
  ".": reveal,
  h: () => toggle("question"),
  g: holdPicture,
  r: () => press(".reset"),
  n: () => press(".redraw"),
  p: () => press(".play"),
  s: (shift) => press(shift ? ".back" : ".step"),
  0: () => press(".rewind"),
  f: () =>
    document.fullscreenElement
      ? document.exitFullscreen()
      : document.documentElement.requestFullscreen(),
  f5: () => document.documentElement.requestFullscreen(), // a clicker's "start the show"
  "?": () => byId("keys").showModal(),
};
for (let digit = 1; digit <= 9; digit++) KEYS[digit] = () => press(".preset", digit - 1);

function onKey(event) {
  const action = KEYS[event.key.toLowerCase()];
  const inBox = event.target.matches("input");
  const onGrip = event.target.matches(".grip");
  // Leaving a box hands in its number, and gives the keys back to the lecture.
  if ((inBox && event.key === "Enter") || ((inBox || onGrip) && event.key === "Escape")) {
    event.target.blur();
  }
  const typing = (inBox && !/^(Page|F5)/.test(event.key)) || (onGrip && /^Arrow/.test(event.key));
  const shortcut = event.ctrlKey || event.altKey || event.metaKey;
  // An untrusted event is one that moveControl sent to a slider.
  if (!action || !event.isTrusted || typing || shortcut || byId("keys").open) return;
  event.preventDefault();
  event.stopPropagation();
  action(event.shiftKey);
}

// Marks the slider that the arrow keys move and the presets that are named with their own key.
function setUpDemo(demo) {
  const controls = demo.querySelectorAll(".control");
  for (const control of controls) {
    control.addEventListener("focusin", ({ target }) => {
      choose(control);
      if (target.matches("input")) target.select();
    });
    control.addEventListener("pointerdown", () => choose(control), true);
  }
  choose(controls[0]);
  demo.querySelectorAll(".preset").forEach((preset, index) => {
    preset.toggleAttribute("data-numbered", preset.textContent.startsWith(`${index + 1}. `));
  });
}

const demos = [...document.querySelectorAll(".live")];
const isDrawn = (demo) =>
  [".control", ".reset", "[data-connection]"].every((part) => demo.querySelector(part));
while (!demos.every(isDrawn)) await new Promise((resolve) => setTimeout(resolve, 50));
await document.fonts.load('1em "Course Math"');

demos.forEach(setUpDemo);
for (const form of document.querySelectorAll(".vote form")) form.onsubmit = () => false;
byId("previous").onclick = () => advance(-1);
byId("next").onclick = () => advance(1);
byId("help").onclick = KEYS["?"];
addEventListener("keydown", onKey, true);
addEventListener("resize", refresh);
// Test the idle connection too, so that a failure shows before the lecturer needs the demo.
const checkConnection = () => all(".picture")[0]?.dispatchEvent(new Event("connectioncheck"));
setInterval(checkConnection, CONNECTION_CHECK_MILLISECONDS);
// The server restarts a kernel that dies, but only a reload runs the demos in it again.
// If the server is gone too, the notice stays, and not the browser's error page.
addEventListener("connectionchange", ({ detail }) => {
  if (detail !== "closed") return;
  const probe = fetch(document.querySelector("script[src]").src, { method: "HEAD", cache: "no-store" });
  probe.then(() => location.reload(), () => {});
});
const [number, stage] = location.hash.slice(1).split("-");
show(screens[number - 1] ? number - 1 : 0, STAGES.includes(stage) ? stage : "question");
byId("starting").remove();
byId("lecture").classList.add("ready");
