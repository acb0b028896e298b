// upload.py puts connection.js before this file.
// Jupyter closes its connection at a message of 10 MB, so a file goes in pieces, one at a time.
const PIECE = 1e6;

async function render(context) {
  const { model, el } = context;
  let current = null; // a new press replaces whatever is under way, so no button is ever disabled
  const connection = await connect(context, { onRequestLost: () => current && begin(current.file) });
  const { channel } = connection;
  el.innerHTML = `<input type="file" hidden>
    <button class="jupyter-button widget-button">Upload a table</button>
    <button class="jupyter-button widget-button">Forget it</button>
    <p role="status" style="margin: 4px 2px; color: var(--jp-ui-font-color1)"></p>`;
  const [input, upload, forget, status] = el.children;
  const say = (text) => (status.textContent = text);
  const report = () => {
    say(channel.get("state").status);
    el.dataset.fileName = channel.get("state").file_name;
  };
  const send = (message, buffers) => connection.send({ ...message, transfer: current.id }, buffers);

  async function sendPiece(transfer) {
    const { file, start } = transfer;
    say(`Sending ${file.name}: ${Math.round((100 * start) / (file.size || 1))}%`);
    try {
      const piece = await file.slice(start, (transfer.start += PIECE)).arrayBuffer();
      if (transfer === current) send({ name: file.name, size: file.size, start }, [piece]);
    } catch {
      say(`The browser could not read ${file.name}. Close it in other programs, and try again.`);
    }
  }

  // Sends `file` from its first byte, or with no file, forgets the upload. Both can be repeated.
  function begin(file) {
    current = { id: Math.random().toString(36), file, start: 0 };
    file ? sendPiece(current) : send({ forget: true });
  }

  upload.onclick = () => input.click();
  forget.onclick = () => begin();
  input.onchange = () => {
    const [file] = input.files;
    if (!file) return;
    input.value = ""; // so that the same file can be chosen again
    const most = model.get("max_bytes");
    if (file.size <= most) return begin(file);
    current = null;
    say(
      `${file.name} was not uploaded: this chapter reads at most ${most / 1e6} MB. ` +
        "Save a part of its rows as a new file, and upload that.",
    );
  };
  channel.on("msg:custom", ({ transfer, more }) => {
    if (!current || transfer !== current.id) return;
    if (more) return sendPiece(current);
    current = null;
    report();
  });
  channel.on("change:state", report);
  report();
}

export default { render };
