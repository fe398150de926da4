import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

export function FoldButton({ isOpen, onToggle, children }: { isOpen: boolean; onToggle(): void; children: ReactNode }) {
  return (
    <button type="button" className="json-fold muted" aria-expanded={isOpen} onClick={onToggle}>
      <ChevronRight size={12} />
      {children}
    </button>
  );
}

/** Its children are not rendered until it is unfolded. */
export function Folded({ title, children }: { title: string; children: ReactNode }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <FoldButton isOpen={isOpen} onToggle={() => setOpen(!isOpen)}>
        {title}
      </FoldButton>
      {isOpen && children}
    </>
  );
}
