import { type MutableRef, useLayoutEffect, useRef } from "preact/hooks";
import { text } from "../catalogue/workspace";
import { useLazy } from "../lib/lazy";
import { TextArea } from "../ui/fields";
import { Loading } from "../ui/states";
import type { EditorHandle } from "./editorView";
import type { Mark } from "./marks";

const loadEditor = () => import("./editorView");

interface EditorProps {
  source: string;
  language: string;
  marks: Mark[];
  /** `shown` is the text before this edit. */
  onChange: (source: string, shown: string) => void;
  handle: MutableRef<EditorHandle | null>;
}

/** Give each document its own `key`, so that undo never reaches into another. */
export function Editor(props: EditorProps) {
  const { source, language, marks, handle } = props;
  const { module, error } = useLazy(loadEditor);
  const host = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    if (!module || !host.current) return undefined;
    const editor = module.createEditor(host.current, {
      source: latest.current.source,
      language,
      onChange: (edited, shown) => latest.current.onChange(edited, shown),
    });
    editor.setMarks(latest.current.marks);
    handle.current = editor;
    return () => {
      editor.destroy();
      if (handle.current === editor) handle.current = null;
    };
  }, [module, language, handle]);
  useLayoutEffect(() => handle.current?.setSource(source), [source, handle]);
  useLayoutEffect(() => handle.current?.setMarks(marks), [marks, handle]);

  // A plain box is better than none when the editor's script cannot be fetched.
  if (error) {
    return (
      <TextArea
        label={text.editor}
        hideLabel
        mono
        rows={20}
        value={source}
        onChange={(edited) => props.onChange(edited, source)}
      />
    );
  }
  return module ? <div ref={host} class="editor" /> : <Loading />;
}
