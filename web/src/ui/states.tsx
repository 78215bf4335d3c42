/** What stands in for content that is missing, on its way, or out of reach. */

import type { ComponentChildren } from "preact";
import type { ApiError } from "../api/client";
import { currentUser } from "../api/identity";
import type { Resource } from "../api/resource";
import { here, withQuery } from "../app/navigation";
import { common } from "../catalogue/common";
import { Icon, type IconName } from "./Icon";
import { useTitle } from "./Page";

export function Spinner() {
  return (
    <span class="wave" aria-hidden="true">
      {[0, 1, 2, 3].map((lane) => (
        <i key={lane} style={{ "--delay": `${lane * 130 - 1000}ms` }} />
      ))}
    </span>
  );
}

export function Loading() {
  return (
    <div class="state loading" role="status">
      <Spinner />
      {common.loading}
    </div>
  );
}

interface EmptyProps {
  title: string;
  help?: string;
  icon?: IconName;
  /** What the reader can do about it. */
  children?: ComponentChildren;
}

export function Empty({ title, help, icon = "empty", children }: EmptyProps) {
  return (
    <div class="state">
      <Icon name={icon} />
      <strong>{title}</strong>
      {help && <p>{help}</p>}
      {children}
    </div>
  );
}

export function NotFound() {
  useTitle(common.notFound);
  return (
    <Empty icon="search" title={common.notFound} help={common.notFoundHelp}>
      <a class="button" href="/problems">
        {common.problems}
      </a>
    </Empty>
  );
}

/** The sign-in page, which then comes back here. */
export function signInAddress(): string {
  return withQuery("/sign-in", { next: here() });
}

export function SignInFirst({
  title = common.signInFirst,
  help,
}: {
  title?: string;
  help?: string;
}) {
  return (
    <Empty icon="lock" title={title} help={help}>
      <a class="button primary" href={signInAddress()}>
        {common.signIn}
      </a>
    </Empty>
  );
}

/** The server does not say whether a private thing exists, so a stranger is offered the sign-in. */
function PerhapsPrivate() {
  useTitle(common.signInFirst);
  return <SignInFirst help={common.perhapsPrivate} />;
}

export function Failure({ error, retry }: { error: ApiError; retry: () => void }) {
  const user = currentUser.use();
  if (error.status === 401 || (error.status === 403 && !user)) return <SignInFirst />;
  if (error.status === 403)
    return <Empty icon="lock" title={common.forbidden} help={error.message} />;
  if (error.status === 404) return user ? <NotFound /> : <PerhapsPrivate />;
  return (
    <div role="alert">
      <Empty icon="alert" title={common.failed} help={error.message}>
        <button type="button" class="button" onClick={retry}>
          {common.retry}
        </button>
      </Empty>
    </div>
  );
}

interface LoadedProps<Data> {
  resource: Resource<Data>;
  children: (data: Data) => ComponentChildren;
}

/** Draws a resource's data once it is there, and its loading or error state until then. */
export function Loaded<Data>({ resource, children }: LoadedProps<Data>) {
  if (resource.data !== undefined) return <>{children(resource.data)}</>;
  return resource.error ? <Failure error={resource.error} retry={resource.reload} /> : <Loading />;
}
