const socketUrl = new URL("ws", location.href);
socketUrl.protocol = location.protocol.replace("http", "ws");
document.getElementById("terminal").dataset.sessionWebsocketUrl = socketUrl.href;
history.replaceState(null, "", location.pathname);  // The terminal's script would fetch an address given as ?ping=.

// By the code that the server closes the socket with.
const IDLE = 4001, TIME_UP = 4006;
const endings = {
  4000: "You have left the desk. Your work is saved.",
  [IDLE]: "The desk was closed while you were away. Your work is saved.",
  4002: "Your run is now open in another tab, with all of your work.",
  4003: "Sorry, all {{ at_once }} desks are in use. Please try again in a while.",
  4005: "The desk stopped on an error, which the server's terminal shows. Your work is as it was last saved.",
};
const LOST = "The server cannot be reached. What it received is saved, and nothing that you type now will reach it.";
const again = document.getElementById("again");
again.onclick = reopen;

// A reload with no network would swap this page, and its list of lost keys, for the browser's error page.
function reopen() {
  fetch(location.href).then((page) => {
    if (page.status >= 502) return;  // A proxy with no server behind it.
    unsent.keepForReload();
    location.reload();
  }, () => {});
}

function closed(event) {
  if (event.code === TIME_UP) return location.replace("./");
  document.getElementById("why").textContent = endings[event.code] ?? LOST;
  if (event.code in endings) setTimeout(() => again.focus());
  if (event.code === IDLE) addEventListener("keydown", reopen, true);
  {% if learner %}
  if (!(event.code in endings)) setInterval(reopen, 2000);
  {% endif %}
}

function told(event) {
  if (typeof event.data !== "string") return;
  const [what, value] = JSON.parse(event.data);
  if (what === "received") unsent.received(value);
  if (what === "seconds left") {
    const left = Math.max(0, Math.round(value)), clock = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    document.getElementById("clock").textContent = value === null ? "" : `${clock} left`;
  }
}

// The terminal's script keeps its socket and its size to itself, and measures the font before that has loaded.
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    this.addEventListener("close", closed);
    this.addEventListener("message", told);
  }

  send(message) {
    const numbered = unsent.numbered(message);
    if (this.readyState === this.OPEN) super.send(numbered);
  }
};
const openTerminal = window.onload;
window.onload = () => document.fonts.load("15px 'Roboto Mono'").catch(() => {}).then(openTerminal);

// Left alone, the terminal takes no keys until it is clicked.
function takeKeys() {
  if (!document.body.classList.contains("-closed")) document.querySelector(".xterm-helper-textarea")?.focus();
}
new MutationObserver(takeKeys).observe(document.body, {attributeFilter: ["class"]});
addEventListener("click", takeKeys);
