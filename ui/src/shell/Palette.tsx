import { Command } from "cmdk";
import { useState } from "react";
import { useRead } from "../data/queries";
import { Keys } from "../kit/Button";
import { Sheet } from "../kit/Dialog";
import { matches } from "../kit/format";
import { availableCommands } from "../state/commands";
import { show, showModal } from "../state/navigation";
import { searchRoutes } from "./RouteList";

const MOST_ROUTES = 30;
const ITEM = "flex h-8 items-center justify-between gap-4 rounded-control px-2 aria-selected:bg-chosen";
const close = () => showModal(null);
const heading = (words: string) => <p className="caption px-2 py-1">{words}</p>;

export function Palette() {
  const [search, setSearch] = useState("");
  const commands = availableCommands().filter(({ label, keys }) => keys !== "Mod+K" && matches(search, label));
  const routes = searchRoutes(useRead("list_routes", {}).data ?? [], search).slice(0, MOST_ROUTES);
  return (
    <Sheet title="Command palette" onClose={close}>
      <Command label="Command or route" shouldFilter={false} loop>
        <Command.Input
          value={search}
          onValueChange={setSearch}
          placeholder="Type a command or a route"
          className="h-11 w-full border-b px-3.5 text-title outline-none"
        />
        <Command.List label="Commands and routes" className="max-h-96 scroll-py-1.5 overflow-y-auto p-1.5">
          {commands.length > 0 && (
            <Command.Group heading={heading("Commands")}>
              {commands.map(({ label, keys, run }) => (
                <Command.Item
                  key={label}
                  value={label}
                  className={ITEM}
                  onSelect={() => {
                    close();
                    // Once the palette has let go of the focus.
                    setTimeout(run);
                  }}
                >
                  {label}
                  {keys && <Keys keys={keys} />}
                </Command.Item>
              ))}
            </Command.Group>
          )}
          {routes.length > 0 && (
            <Command.Group heading={heading("Routes")}>
              {routes.map(({ name, task, site }) => (
                <Command.Item
                  key={name}
                  value={`route ${name}`}
                  className={ITEM}
                  onSelect={() => show({ kind: "route", name })}
                >
                  <span className="truncate">{task}</span>
                  <span className="shrink-0 text-muted text-small">{site}</span>
                </Command.Item>
              ))}
            </Command.Group>
          )}
        </Command.List>
        <Command.Empty className="pb-4 text-center text-muted">Nothing matches</Command.Empty>
      </Command>
    </Sheet>
  );
}
