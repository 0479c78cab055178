import clsx from "clsx";
import type { ReactNode } from "react";
import { disableGlobalCursorStyles, Panel, PanelGroup, PanelResizeHandle } from "react-resizable-panels";

// It would add a style element, which the content security policy refuses.
disableGlobalCursorStyles();

interface Props {
  /** Names the first pane. The sizes are remembered under it. */
  name: string;
  stacked?: boolean;
  /** The first pane's smallest, usual and largest share, in percent. */
  sizes: [number, number, number];
  children: [ReactNode, ReactNode];
}

export function Split({ name, stacked, sizes: [least, usual, most], children: [first, second] }: Props) {
  return (
    <PanelGroup autoSaveId={name} direction={stacked ? "vertical" : "horizontal"} className="min-h-0 flex-1">
      <Panel minSize={least} defaultSize={usual} maxSize={most} className="flex flex-col">
        {first}
      </Panel>
      <PanelResizeHandle
        aria-label={`Resize ${name}`}
        aria-orientation={stacked ? "horizontal" : "vertical"}
        aria-valuenow={usual}
        className={clsx(
          "relative z-10 bg-line outline-offset-0 after:absolute hover:bg-accent data-resize-handle-active:bg-accent",
          stacked
            ? "h-px cursor-row-resize after:inset-x-0 after:-inset-y-1"
            : "w-px cursor-col-resize after:-inset-x-1 after:inset-y-0",
        )}
      />
      <Panel defaultSize={100 - usual} className="flex flex-col">
        {second}
      </Panel>
    </PanelGroup>
  );
}
