import clsx from "clsx";
import { useRead } from "../data/queries";

export function Picture({ id, alt, className }: { id: number | null; alt: string; className?: string }) {
  const { data, isLoading } = useRead("get_picture", id === null ? null : { id });
  if (data)
    return (
      <img
        src={`data:image/jpeg;base64,${data.jpeg}`}
        alt={alt}
        draggable={false}
        className={clsx("min-h-0 min-w-0 object-contain", className)}
      />
    );
  return (
    <span className={clsx("grid place-items-center text-muted text-small", className)}>
      {!isLoading && "No picture"}
    </span>
  );
}
