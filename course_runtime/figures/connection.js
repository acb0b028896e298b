// The page's end of a Channel (connection.py), and the notice that says when it is disconnected.
// While replies arrive on time, this sends nothing of its own.

const TICK_MILLISECONDS = 750;
const TICKS_PER_PING = 4;

// By the value of `data-connection`: the cause, and the default advice.
const NOTICES = {
  waiting: [
    "Disconnected: Python is busy or cannot be reached. This will catch up when it answers.",
    "If no cell is running, run this cell again.",
  ],
  closed: ["Disconnected: Python was restarted or has stopped.", "Run this cell again."],
};

// `root` gets `data-connection`: "connected", "waiting" or "closed". Each change bubbles from it as
// a "connectionchange" event, and a "connectioncheck" event on it tests an idle connection.
// An ancestor's `data-connection-advice` replaces the advice.
//
// isSynchronized()  whether the page's inputs agree with the last state
// getPageState()    the argument of Python's `reconcile`
// onRequestLost()   called when Python answers a ping, but not the request that was sent before it
async function connect({ model, host, el: root, signal }, handlers) {
  const { isSynchronized = () => true, getPageState = () => ({}), onRequestLost } = handlers;
  const notice = Object.assign(document.createElement("p"), { className: "connection-notice" });
  notice.setAttribute("role", "alert");
  let timer = null;
  let silentTickCount = 0;
  let requestCount = 0;
  let isReplyExpected = false;

  function setStatus(status) {
    if (status === root.dataset.connection) return;
    root.dataset.connection = status;
    if (status in NOTICES) {
      const [cause, advice] = NOTICES[status];
      const hostAdvice = root.closest("[data-connection-advice]")?.dataset.connectionAdvice;
      notice.textContent = `${cause} ${hostAdvice ?? advice}`;
      root.append(notice);
    } else notice.remove();
    root.dispatchEvent(new CustomEvent("connectionchange", { bubbles: true, detail: status }));
  }

  const channel = await host.getModel(model.get("channel")).catch((error) => {
    setStatus("closed");
    throw error;
  });

  function transmit(message, buffers) {
    try {
      channel.send(message, undefined, buffers);
    } catch {
      setStatus("closed"); // a comm throws once its kernel is gone
    }
  }

  function startTimer() {
    timer ??= setTimeout(onTick, TICK_MILLISECONDS);
  }

  // Ticks are counted, not time, so that a blocked page does not blame the kernel.
  function onTick() {
    timer = null;
    if (signal.aborted || root.dataset.connection === "closed") return;
    if (!isReplyExpected && isSynchronized() && root.dataset.connection === "connected") {
      silentTickCount = 0;
      return;
    }
    if (silentTickCount > 0) setStatus("waiting");
    if (silentTickCount++ % TICKS_PER_PING === 0) {
      // JupyterLab and Voilà stop reconnecting a dropped socket after a few attempts.
      const kernel = model.widget_manager.kernel;
      if (kernel?.connectionStatus === "disconnected") kernel.reconnect().catch(() => {});
      transmit({ ping: requestCount, page_state: getPageState() });
    }
    startTimer();
  }

  function onReply() {
    isReplyExpected = false;
    silentTickCount = 0;
    clearTimeout(timer);
    timer = null;
    startTimer(); // to verify that the inputs agree once all updates have arrived
    setStatus("connected");
  }

  function expectReply() {
    isReplyExpected = true;
    startTimer();
  }

  channel.on("change:state", onReply);
  channel.on("msg:custom", ({ pong }) => {
    if (pong === undefined) return onReply();
    if (pong !== requestCount) return; // a later request is still on its way
    const isRequestLost = isReplyExpected;
    onReply();
    if (isRequestLost) onRequestLost();
  });
  channel.on("comm_live_update", () => setStatus("closed"));
  root.addEventListener("connectioncheck", expectReply, { signal });
  setStatus("connected");

  function send(message, buffers) {
    requestCount++;
    expectReply();
    transmit(message, buffers);
  }
  return { channel, send, expectReply, scheduleCheck: startTimer };
}
