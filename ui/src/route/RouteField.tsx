import { useRead } from "../data/queries";
import { SelectField } from "../kit/fields";

/** `none` is what choosing no route is called. */
export function RouteField(props: { label?: string; none: string; value: string; onChange: (route: string) => void }) {
  const routes = useRead("list_routes", {}).data ?? [];
  const options = Object.fromEntries(routes.map(({ name, task, site }) => [name, `${task} · ${site}`]));
  // A route that is gone must not look like the first of the others.
  const gone = props.value && !(props.value in options) && { [props.value]: props.value };
  return <SelectField label="Route" options={{ "": props.none, ...gone, ...options }} {...props} />;
}
