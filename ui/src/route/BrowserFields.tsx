import { useId } from "react";
import type { BrowserSetup } from "../backend";
import { Checkbox, Field, SelectField } from "../kit/fields";
import { Fold } from "./Fold";

const WINDOWS = {
  "390x844": "Phone, 390 × 844",
  "820x1180": "Tablet, 820 × 1180",
  "": "Usual, 1280 × 800",
  "1920x1080": "Wide, 1920 × 1080",
};

export function browserInWords({ window, locale, zone, visible }: BrowserSetup): string {
  return [window?.join(" × "), locale, zone, visible && "visible"].filter(Boolean).join(", ") || "As usual";
}

export function BrowserFields({ setup, onChange }: { setup: BrowserSetup; onChange: (setup: BrowserSetup) => void }) {
  const zones = useId();
  const set = (change: Partial<BrowserSetup>) => onChange({ ...setup, ...change });
  const size = setup.window?.join("x") ?? "";
  const setSize = (chosen: string) => {
    const [width, height] = chosen.split("x").map(Number);
    set({ window: width && height ? [width, height] : null });
  };
  return (
    <Fold title="Browser" summary={browserInWords(setup)}>
      <div className="grid grid-cols-2 items-end gap-2 px-3 pb-2">
        <SelectField
          label="Window"
          value={size}
          options={
            size in WINDOWS ? (WINDOWS as Record<string, string>) : { ...WINDOWS, [size]: size.replace("x", " × ") }
          }
          onChange={setSize}
        />
        <Checkbox checked={setup.visible} onChange={(visible) => set({ visible })}>
          Show it on the screen
        </Checkbox>
        <Field
          label="Locale"
          placeholder="This computer's"
          value={setup.locale ?? ""}
          onChange={(locale) => set({ locale: locale.trim() || null })}
        />
        <Field
          label="Time zone"
          placeholder="This computer's"
          list={zones}
          value={setup.zone ?? ""}
          onChange={(zone) => set({ zone: zone.trim() || null })}
        />
        <datalist id={zones}>
          {Intl.supportedValuesOf("timeZone").map((zone) => (
            <option key={zone} value={zone} />
          ))}
        </datalist>
      </div>
    </Fold>
  );
}
