// Stands in for what the browser draws outside the page.
import { Command } from "cmdk";
import { Check } from "lucide-react";
import { useState } from "react";
import { type Answer, chooseFiles, type Question, request, type SelectOption } from "../backend";
import { Dialog, Sheet } from "../kit/Dialog";
import { Input } from "../kit/fields";
import { matches } from "../kit/format";
import { attempt } from "../state/toasts";

function Options({ options, choose }: { options: SelectOption[]; choose: (index: number) => void }) {
  const [search, setSearch] = useState("");
  const found = [...options.entries()].filter(([, { label }]) => matches(search, label));
  return (
    <Command
      label="Filter the options"
      shouldFilter={false}
      defaultValue={String(options.findIndex(({ selected }) => selected))}
    >
      <Command.Input
        value={search}
        onValueChange={setSearch}
        placeholder="Choose an option"
        className="h-10 w-full border-b px-3.5 outline-none"
      />
      <Command.List label="Options" className="max-h-80 overflow-y-auto p-1.5">
        {found.map(([index, { label, selected, disabled }]) => (
          <Command.Item
            key={index}
            value={String(index)}
            disabled={disabled}
            onSelect={() => choose(index)}
            className="flex h-7 items-center justify-between rounded-control px-2 aria-selected:bg-chosen aria-disabled:opacity-40"
          >
            <span className="truncate">{label}</span>
            {selected && <Check role="img" aria-label="Current" />}
          </Command.Item>
        ))}
      </Command.List>
      <Command.Empty className="pb-4 text-center text-muted">No option matches</Command.Empty>
    </Command>
  );
}

export function QuestionDialog({ screen, question }: { screen: number; question: Question }) {
  const [text, setText] = useState(question.kind === "prompt" ? question.suggestion : "");
  const reply = (answer: Answer) => attempt(request("answer_question", { screen, answer }));
  const dismiss = () => reply({ kind: "dismiss" });

  if (question.kind === "select") {
    return (
      <Sheet title="Choose an option" onClose={dismiss}>
        <Options options={question.options} choose={(index) => reply({ kind: "choose", index })} />
      </Sheet>
    );
  }
  if (question.kind === "files") {
    const choose = async () => {
      const paths = await attempt(chooseFiles(question.multiple));
      if (paths?.length) reply({ kind: "files", paths });
    };
    return (
      <Dialog
        title={`The page asks for ${question.multiple ? "files" : "a file"}`}
        onClose={dismiss}
        submit={{ label: "Choose…", run: choose }}
      >
        <p className="text-muted">What you choose is given to the site.</p>
      </Dialog>
    );
  }
  const accept = { label: "OK", run: () => reply({ kind: "accept", text }) };
  return (
    <Dialog
      title={question.kind === "alert" ? "The page says" : "The page asks"}
      onClose={dismiss}
      submit={question.kind === "alert" ? undefined : accept}
    >
      <p className="wrap-anywhere whitespace-pre-line">{question.message}</p>
      {question.kind === "prompt" && <Input aria-label="Answer" value={text} onChange={setText} />}
    </Dialog>
  );
}
