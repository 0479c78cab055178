import { useId } from "react";
import { useRead } from "../data/queries";
import { Field } from "./fields";

/** Offers the profiles that exist. Another name makes a new one. */
export function ProfileField(props: {
  value: string;
  onChange: (profile: string) => void;
  hint?: string;
  placeholder?: string;
  disabled?: boolean;
}) {
  const list = useId();
  const profiles = useRead("hello", {}).data?.profiles;
  return (
    <>
      <Field label="Profile" placeholder="default" list={list} {...props} />
      <datalist id={list}>
        {profiles?.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
