// Where files are dropped or picked.

/** @import { Item } from "./items.js" */
/** @import { View } from "./preact.js" */

import { Button } from "./forms.js";
import { dropped, picked } from "./items.js";
import { htm, useLayoutEffect, useRef, useState } from "./preact.js";

/** @typedef {(items: Item[]) => unknown} Take */

/**
 * `picks` has the attributes of its file input.
 * @type {(props: {take: Take, picks?: object}) => View}
 */
export function Picker({ take, picks, ...rest }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const onChange = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    take(picked([...(target.files ?? [])]));
    target.value = ""; // So that the same file can be picked again after an edit.
  };
  return htm`<${Button} onClick=${() => input.current?.click()} ...${rest} />
    <input type="file" hidden ref=${input} onChange=${onChange} ...${picks} />`;
}

/**
 * A drop counts anywhere on the page, or a near miss would make the browser open the file instead.
 * @type {(props: {invitation: string, take: Take, children: View}) => View}
 */
export function DropZone({ invitation, take, children }) {
  const [isOver, setOver] = useState(false);
  useLayoutEffect(() => {
    const gone = new AbortController();
    /** @param {DragEvent} event */
    const handle = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop") take(dropped(event.dataTransfer));
    };
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"]))
      document.addEventListener(type, handle, { signal: gone.signal });
    return () => gone.abort();
  }, [take]);
  return htm`<div class=${isOver ? "drop over" : "drop"}><p class="invite">${invitation}</p>${children}</div>`;
}
