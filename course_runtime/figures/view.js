// A demo's anywidget. widget_view.py puts connection.js and picture.js before this file.

// ipywidgets gives a slider no accessible name, and only its notch's index as a value.
function nameControls(demo) {
  for (const control of demo?.querySelectorAll(".control") ?? []) {
    const name = control.querySelector("label")?.textContent;
    const [handle, number] = [".noUi-handle", "input"].map((part) => control.querySelector(part));
    if (!handle || !number) continue;
    handle.ariaLabel = number.ariaLabel = name;
    handle.ariaValueText = number.value;
  }
}

async function render(context) {
  const { model, host, el, signal } = context;
  const show = mount(el, model.get("scene"), (event) => {
    connection.expectReply();
    queue.report(event);
  });
  const queue = inTurn((event) => connection.send(event));

  // The state's `inputs` holds, by model id, the trait and value that the picture was drawn for.
  const inputModels = new Map();
  const getState = () => connection.channel.get("state");
  const getChangedInputs = () =>
    Object.entries(getState().inputs).flatMap(([id, [trait, drawnValue]]) => {
      const value = inputModels.get(id)?.get(trait) ?? drawnValue;
      return value === drawnValue ? [] : [[id, value]];
    });
  const connection = await connect(context, {
    isSynchronized: () => getChangedInputs().length === 0,
    getPageState: () => ({
      revision: getState().revision,
      inputs: Object.fromEntries(getChangedInputs()),
    }),
    onRequestLost: queue.next,
  });

  async function watchInput(id, trait) {
    inputModels.set(id, null);
    const input = await host.getModel(`anywidget:${id}`);
    inputModels.set(id, input);
    input.on(`change:${trait}`, connection.scheduleCheck);
    connection.scheduleCheck();
  }

  let naming;
  const nameSoon = () => {
    clearTimeout(naming);
    naming = setTimeout(() => nameControls(el.closest(".demo")), 100);
  };
  function showState() {
    const { picture, inputs } = getState();
    show(picture);
    for (const id in inputs) if (!inputModels.has(id)) watchInput(id, inputs[id][0]);
    nameSoon();
  }
  connection.channel.on("change:state", () => {
    queue.next();
    showState();
  });
  showState();
  new ResizeObserver(nameSoon).observe(el); // it first fires when the demo joins the page

  // On the document, because `el` may not be inside its demo yet.
  const onClick = ({ target }) => {
    if (target.closest(".demo button:not(.grip)")?.closest(".demo").contains(el)) {
      connection.expectReply();
    }
  };
  document.addEventListener("click", onClick, { capture: true, signal });
}

export default { render };
