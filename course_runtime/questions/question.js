// Shows the reply that the question's author wrote for an answer, once that answer is given.

function wire(form) {
  const part = (selector) => form.querySelector(selector);
  const replies = [...form.querySelectorAll(".reply")];
  const options = [...form.querySelectorAll(".options button")];
  let isOpen = !form.matches(".prediction"); // a prediction is first tested with its demo
  let given = null;

  const show = (reply, offer) => {
    for (const each of replies) each.hidden = each !== reply;
    Object.assign(part(".tell"), { hidden: !offer, textContent: offer });
    for (const option of options) {
      option.ariaPressed = Number(option.value) === given;
      if (isOpen && Number(option.value) === given) {
        option.dataset.was = reply.classList[1] ?? "";
      }
    }
  };
  const explain = () => {
    const holds = ({ dataset }) => Number(dataset.low) <= given && given <= Number(dataset.high);
    const reply = [part(".right"), ...replies].find(holds) ?? part(".other");
    show(reply, reply.matches(".right") ? "" : "Show the answer");
  };

  const respond = () => (isOpen ? explain() : show(part(".noted"), "Was I right?"));
  // The site saves what it is told here, and gives it back with "recall".
  const announce = () => {
    const detail = { given, isOpen, isRight: !part(".right").hidden };
    form.dispatchEvent(new CustomEvent("answered", { detail }));
  };

  form.addEventListener("recall", ({ detail }) => {
    ({ given, isOpen } = detail);
    if (part("input")) part("input").value = given;
    respond();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    given = Number((part("input") ?? event.submitter).value);
    respond();
    announce();
  });
  part("input")?.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // JupyterLab would, so submit by hand
    form.requestSubmit();
  });
  part(".tell").addEventListener("click", () => {
    const wasOpen = isOpen;
    const { low, high } = part(".right").dataset;
    if (wasOpen) given = (Number(low) + Number(high)) / 2;
    isOpen = true;
    explain();
    if (!wasOpen) announce(); // being shown the answer is not giving it
  });
}

function wireOnFirstUse({ target }) {
  const form = target.closest("form.question:not([data-wired])");
  if (!form) return;
  form.dataset.wired = "";
  wire(form);
}
for (const type of ["focusin", "click", "recall"]) {
  document.addEventListener(type, wireOnFirstUse, true);
}
