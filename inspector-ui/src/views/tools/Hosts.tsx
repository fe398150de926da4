/** The hosts that a Tool stands in for. A long list wraps between names. */
export function Hosts({ hosts = [] }: { hosts?: string[] }) {
  return (
    <ul className="hosts" aria-label="Hosts">
      {hosts.map((name) => (
        <li key={name}>
          <code>{name}</code>
        </li>
      ))}
    </ul>
  );
}
