import { KeyRound, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import type { SecretRef } from "../backend";
import { useWrite } from "../data/queries";
import { IconButton } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { Checkbox, Field } from "../kit/fields";
import { Badge, Notice } from "../kit/Notice";
import { ProfileField } from "../kit/ProfileField";
import { AddButton } from "./AddButton";

type Props = SecretRef & { onClose: () => void };

/** With an empty `name` it adds a secret, and warns if it is one of those `taken`. */
export function SecretDialog({
  site,
  name: known,
  title,
  taken = [],
  onSaved,
  onClose,
}: Props & { title: string; taken?: string[]; onSaved?: () => void }) {
  const [name, setName] = useState("");
  const [profile, setProfile] = useState("");
  const [value, setValue] = useState("");
  const [totp, setTotp] = useState(false);
  const [fromCommand, setFromCommand] = useState(false);
  const saving = useWrite("set_secret");
  const full = known || (profile ? `${name.trim()}@${profile.trim()}` : name.trim());
  const replaces = !known && taken.includes(full);
  const onSuccess = () => {
    onClose();
    onSaved?.();
  };
  const run = () => saving.mutate({ site, name: full, value, totp, from_command: fromCommand }, { onSuccess });
  return (
    <Dialog
      title={title}
      onClose={onClose}
      error={saving.error}
      submit={{ label: replaces ? "Replace it" : "Save", run, busy: saving.isPending }}
    >
      {!known && (
        <div className="grid grid-cols-2 gap-2">
          <Field
            label="Name"
            hint={`A step types it with {{${totp ? "totp" : "secret"}:${name || "name"}}}.`}
            required
            value={name}
            onChange={setName}
          />
          <ProfileField placeholder="Every profile" value={profile} onChange={setProfile} />
        </div>
      )}
      {replaces && (
        <Notice tone="warn">
          {site} has a secret {full} already. Its old value would be lost.
        </Notice>
      )}
      <Checkbox checked={totp} onChange={setTotp}>
        It is the key of an authenticator app (TOTP)
      </Checkbox>
      <Checkbox
        checked={fromCommand}
        onChange={(on) => {
          setFromCommand(on);
          setValue("");
        }}
      >
        Ask a password manager for it each time
      </Checkbox>
      <Field
        label={fromCommand ? "Command" : "Value"}
        hint={
          fromCommand
            ? "The first line that it prints is the secret, and is not stored."
            : totp
              ? "The key beside the site's QR code, or its otpauth:// address. Only codes made from it are typed."
              : `It is stored encrypted, and typed only into ${site}.`
        }
        type={fromCommand ? "text" : "password"}
        required
        value={value}
        onChange={setValue}
      />
    </Dialog>
  );
}

function DeleteSecretDialog({ site, name, onClose }: Props) {
  const deleting = useWrite("delete_secret");
  const run = () => deleting.mutate({ site, name }, { onSuccess: onClose });
  return (
    <Dialog
      title={`Delete ${name}?`}
      onClose={onClose}
      error={deleting.error}
      submit={{ label: "Delete", destroys: true, run, busy: deleting.isPending }}
    >
      <p>Routes on {site} that type it will stop until it is set again. This cannot be undone.</p>
    </Dialog>
  );
}

export function Secrets({ site, names }: { site: string; names: string[] }) {
  const [asking, setAsking] = useState<{ to: "set" | "delete"; name: string } | null>(null);
  const close = () => setAsking(null);
  return (
    <div className="min-w-0">
      <ul aria-label={`Secrets of ${site}`}>
        {names.map((name) => {
          const [plain, ...profile] = name.split("@");
          return (
            <li key={name} className="flex items-center gap-1.5">
              <KeyRound className="text-muted" />
              <span className="code truncate">{plain}</span>
              {profile.length > 0 && <Badge>only {profile.join("@")}</Badge>}
              <IconButton
                icon={Pencil}
                label={`Change ${name}`}
                className="ml-auto"
                onClick={() => setAsking({ to: "set", name })}
              />
              <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => setAsking({ to: "delete", name })} />
            </li>
          );
        })}
      </ul>
      <AddButton aria-label={`Add a secret for ${site}`} onClick={() => setAsking({ to: "set", name: "" })}>
        Add a secret
      </AddButton>
      {asking?.to === "set" && (
        <SecretDialog
          site={site}
          name={asking.name}
          title={asking.name ? `Change ${asking.name}` : "Add a secret"}
          taken={names}
          onClose={close}
        />
      )}
      {asking?.to === "delete" && <DeleteSecretDialog site={site} name={asking.name} onClose={close} />}
    </div>
  );
}
