// The parts of CodeMirror that static/editor.js uses. libraries.py bundles them into one script.

import * as commands from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import * as language from "@codemirror/language";
import * as state from "@codemirror/state";
import * as view from "@codemirror/view";

globalThis.CodeMirror = { ...commands, ...language, ...state, ...view, python };
