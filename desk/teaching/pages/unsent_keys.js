// Each key is numbered, and the server says which it has received. The rest are shown, so that none is lost unseen.
const unsent = {
  keys: [],
  count: 0,
  isWaiting: false,
  banner: document.getElementById("unsent"),
  names: {"\r": "Enter", "\t": "Tab", "\x7f": "Backspace", "\x1b": "Esc", "\x1b[A": "↑", "\x1b[B": "↓", "\x1b[C": "→",
    "\x1b[D": "←", "\x1b[Z": "Shift+Tab", "\x1b[3~": "Delete"},

  // Empty for what is no key, such as a move of the mouse or the terminal's own replies.
  wordsFor(typed) {
    if (Object.hasOwn(this.names, typed)) return `[${this.names[typed]}]`;
    if (/^\x1b\[<0;[\d;]+M$/.test(typed)) return "[click]";
    if (/^[\x01-\x1a]$/.test(typed)) return `[Ctrl+${String.fromCharCode(64 + typed.charCodeAt(0))}]`;
    return typed.replace(/\x1b(\[[^a-zA-Z~]*.|O?.)/g, "");
  },

  // The message to send in place of this one.
  numbered(message) {
    const [kind, typed] = JSON.parse(message), words = kind === "stdin" && this.wordsFor(typed);
    if (!words) return message;
    this.keys.push({number: ++this.count, words, at: Date.now()});
    return JSON.stringify([kind, typed, this.count]);
  },

  received(number) {
    this.keys = this.keys.filter((each) => each.number > number);
    if (this.isWaiting && !this.keys.length) {
      this.isWaiting = false;
      this.banner.hidden = true;
    }
  },

  get words() {
    return this.keys.map((each) => each.words).join("");
  },

  show(sentence) {
    this.banner.firstChild.textContent = sentence;
    this.banner.hidden = false;
  },

  showIfLate() {
    if (this.keys.length && Date.now() - this.keys[0].at > 2000) {
      this.isWaiting = true;
      this.show(`Not received by the desk: ${this.words}`);
    }
  },

  // The list outlives the reload that brings the desk back, and no longer.
  keepForReload() {
    if (this.keys.length) sessionStorage.setItem(location.pathname, this.words);
  },

  showKept() {
    const words = sessionStorage.getItem(location.pathname);
    sessionStorage.removeItem(location.pathname);
    if (words) this.show(`Not received before the connection was lost, so check the desk and type it again: ${words}`);
  },
};
unsent.banner.lastChild.onclick = () => unsent.banner.hidden = true;
setInterval(() => unsent.showIfLate(), 250);
unsent.showKept();
