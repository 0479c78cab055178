// The parts of an action beyond its one text and its target.
import type { Action } from "../backend";
import { useRead } from "../data/queries";
import { Button } from "../kit/Button";
import { Checkbox, Input, Lines, Select } from "../kit/fields";
import { show } from "../state/navigation";
import { Line } from "./Line";
import { ListingFields } from "./ListingFields";
import { useRouteOptions } from "./RouteField";
import { ValueFormFields } from "./ValueFormFields";

interface Props<A> {
  action: A;
  onChange: (action: Action) => void;
}

function CallFields({ action, onChange }: Props<Extract<Action, { verb: "call" }>>) {
  const { route, inputs, returns } = action;
  const options = useRouteOptions("Choose a route", route);
  const called = useRead("get_route", route ? { route, version: null } : null).data;
  const names = new Set([...(called?.inputs ?? []), ...Object.keys(inputs)]);
  // An empty one is left out, so that the called route's default counts.
  const setInput = (name: string, text: string) =>
    onChange({
      ...action,
      inputs: Object.fromEntries(Object.entries({ ...inputs, [name]: text }).filter(([, given]) => given)),
    });
  return (
    <>
      <Line label="Route">
        <Select
          label="Route to call"
          className="flex-1"
          value={route}
          options={options}
          onChange={(name) => onChange({ verb: "call", route: name, inputs: {}, returns: [] })}
        />
        <Button disabled={!called} onClick={() => called && show({ kind: "route", name: called.name })}>
          Open
        </Button>
      </Line>
      {[...names].map((name) => (
        <Line key={name} label={name}>
          <Input
            aria-label={`Its input ${name}`}
            placeholder={called?.typed_inputs.find((input) => input.name === name)?.default ?? undefined}
            value={inputs[name] ?? ""}
            onChange={(text) => setInput(name, text)}
          />
        </Line>
      ))}
      <Line label="Using">
        <Lines
          label="Its values that later steps use"
          items={returns}
          onChange={(used) => onChange({ ...action, returns: used })}
        />
      </Line>
    </>
  );
}

export function ActionFields({ action, onChange }: Props<Action>) {
  switch (action.verb) {
    case "read":
      return (
        <Line label="Type">
          <ValueFormFields
            label="Type of the value"
            kinds={["text", "number", "date", "attribute"]}
            form={action.form}
            onChange={(form) => onChange({ ...action, form })}
          />
        </Line>
      );
    case "read_rows":
      return (
        <ListingFields
          listing={action.listing}
          isLoop={false}
          onChange={(listing) => onChange({ ...action, listing })}
        />
      );
    case "each":
      return (
        <>
          <Line>
            <Checkbox checked={action.only_new} onChange={(only_new) => onChange({ ...action, only_new })}>
              Only rows that no run has done
            </Checkbox>
          </Line>
          <ListingFields listing={action.listing} isLoop onChange={(listing) => onChange({ ...action, listing })} />
        </>
      );
    case "if":
      return (
        <Line label="Only if">
          <Select
            label="Condition"
            value={action.gone ? "gone" : "there"}
            options={{ there: "it is there", gone: "it is not there" }}
            onChange={(state) => onChange({ verb: "if", gone: state === "gone" })}
          />
        </Line>
      );
    case "call":
      return <CallFields action={action} onChange={onChange} />;
    default:
      return null;
  }
}
