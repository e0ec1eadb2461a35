// The editor. The workbench inlines this file, so it may import nothing; the league serves it as a module.
//
// A text box always holds the code, so that forms and other scripts need know nothing of CodeMirror. The box gets an
// "input" event after each change, and a "replacing" event just before several lines are replaced at once.

const INDENT = "    ";

/** `nonce` lets CodeMirror add its styles to a page that allows no others. */
export function openEditor(box, nonce = "") {
  return globalThis.CodeMirror ? new FullEditor(box, globalThis.CodeMirror, nonce) : new PlainEditor(box);
}

class FullEditor {
  constructor(box, library, nonce) {
    this.box = box;
    this.library = library;
    this.setFault = library.StateEffect.define();
    this.extensions = this.makeExtensions(nonce);
    const state = library.EditorState.create({ doc: box.value, extensions: this.extensions });
    this.view = new library.EditorView({ state });
    const hadFocus = document.activeElement === box;
    box.after(this.view.dom);
    box.hidden = true;
    for (const label of box.labels) label.addEventListener("click", () => this.view.focus());
    if (hadFocus) this.view.focus();
  }

  makeExtensions(nonce) {
    const library = this.library;
    const { EditorView } = library;
    const attributes = {
      "aria-label": `${this.box.labels[0].textContent}. Tab indents. To leave, press Escape and then Tab.`,
      autocapitalize: "off",
      autocorrect: "off",
    };
    return [
      library.python(),
      library.indentUnit.of(INDENT),
      library.indentOnInput(),
      library.syntaxHighlighting(library.defaultHighlightStyle),
      library.bracketMatching(),
      library.lineNumbers(),
      library.history({ joinToEvent: (change, isAdjacent) => isAdjacent && !beginsAWord(change) }),
      library.keymap.of([...library.defaultKeymap, ...library.historyKeymap, library.indentWithTab]),
      this.faultyLine(),
      EditorView.cspNonce.of(nonce),
      EditorView.contentAttributes.of(attributes),
      EditorView.theme({ ".faulty-line": { background: "#ffd9d4", boxShadow: "inset 3px 0 #b3261e" } }),
      EditorView.updateListener.of((update) => this.copyToTheBox(update)),
      EditorView.domEventHandlers({
        blur: ({ relatedTarget }) => void this.box.dispatchEvent(new FocusEvent("blur", { relatedTarget })),
      }),
    ];
  }

  /** The mark moves with its line as the code is edited. */
  faultyLine() {
    const { Decoration, EditorView, StateField } = this.library;
    const mark = Decoration.line({ class: "faulty-line" });
    const update = (marks, change) => {
      const effect = change.effects.find((each) => each.is(this.setFault));
      if (!effect) return marks.map(change.changes);
      return Decoration.set(effect.value === null ? [] : [mark.range(effect.value)]);
    };
    return StateField.define({ create: () => Decoration.none, update, provide: (field) => EditorView.decorations.from(field) });
  }

  copyToTheBox({ docChanged, changes, startState, state }) {
    if (!docChanged) return;
    let replacesLines = false;
    changes.iterChangedRanges((from, to) => {
      replacesLines ||= startState.sliceDoc(from, to).trim().includes("\n");
    });
    if (replacesLines) this.box.dispatchEvent(new Event("replacing"));
    this.box.value = state.doc.toString();
    this.box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** It can be undone. */
  setText(text) {
    const changes = { from: 0, to: this.view.state.doc.length, insert: text };
    this.view.dispatch({ changes, annotations: this.library.isolateHistory.of("full") });
  }

  /** Lines count from 1. With null, none is marked. */
  markLine(number) {
    this.view.dispatch({ effects: this.setFault.of(number && this.lineAt(number).from) });
  }

  goToLine(number) {
    const { from, text } = this.lineAt(number);
    const anchor = from + text.length - text.trimStart().length;
    this.view.dispatch({ selection: { anchor }, effects: this.library.EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.view.focus();
  }

  lineAt(number) {
    const { doc } = this.view.state;
    return doc.line(Math.min(number, doc.lines));
  }

  /** `direction` is 1 or -1. */
  indent(direction) {
    (direction > 0 ? this.library.indentMore : this.library.indentLess)(this.view);
    this.view.focus();
  }

  undo() {
    this.library.undo(this.view);
    this.view.focus();
  }

  /** The caret, the place in view and all that can be undone, as text for `restore`. */
  snapshot() {
    const state = this.view.state.toJSON({ history: this.library.historyField });
    return JSON.stringify({ state, scrolled: this.view.scrollDOM.scrollTop });
  }

  /** It does nothing if the code has changed since. */
  restore(snapshot) {
    const { state, scrolled } = JSON.parse(snapshot);
    if (state?.doc !== this.box.value) return;
    const { EditorState, historyField } = this.library;
    this.view.setState(EditorState.fromJSON(state, { extensions: this.extensions }, { history: historyField }));
    this.view.requestMeasure({ read: () => null, write: () => this.view.scrollDOM.scrollTo({ top: scrolled }) });
  }
}

/** So that undo takes back a word at a time. */
function beginsAWord({ changes }) {
  let begins = false;
  changes.iterChanges((...[, , , , inserted]) => {
    begins ||= /^\s/.test(inserted.toString());
  });
  return begins;
}

/** The text box as it is, for where CodeMirror couldn't be fetched. */
class PlainEditor {
  constructor(box) {
    this.box = box;
    box.addEventListener("beforeinput", () => {
      if (box.value.slice(box.selectionStart, box.selectionEnd).includes("\n")) box.dispatchEvent(new Event("replacing"));
    });
  }

  setText(text) {
    this.box.dispatchEvent(new Event("replacing"));
    this.box.value = text;
    this.box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  goToLine(number) {
    const lines = this.box.value.split("\n").slice(0, number);
    const end = lines.join("\n").length;
    this.box.focus();
    this.box.setSelectionRange(end - lines.at(-1).length, end);
  }

  markLine() {}

  snapshot() {
    return "{}";
  }

  restore() {}
}

/** Buttons with `data-edit`, for a phone's keyboard, which has no Tab and no undo. A plain text box has none. */
export function setUpEditingButtons(editor) {
  const actions = { indent: () => editor.indent(1), unindent: () => editor.indent(-1), undo: () => editor.undo() };
  for (const button of document.querySelectorAll("[data-edit]")) {
    button.hidden = editor instanceof PlainEditor;
    // Otherwise the editor would lose the focus, and a phone would put its keyboard away.
    button.addEventListener("pointerdown", (event) => event.preventDefault());
    button.addEventListener("click", actions[button.dataset.edit]);
  }
}
