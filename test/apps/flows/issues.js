// The job of entering issues in Gitea, as a flow. The benchmark uses it too.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeXlsx } from 'hucre';
import { REPOSITORY } from '../gitea/app.js';

export const issuesFor = (count) =>
  Array.from({ length: count }, (_, at) => ({
    title: `${['Export fails for "Zürich"', 'Totals are off by 0.01', '=SUM(A1) in a name', '007 & <b>'][at % 4]} (${at + 1})`,
    body: at % 10 === 9 ? '' : `Seen ${at + 1} times.\n\nIt began on Monday.`,
  }));

export async function workbookOf(issues, folder) {
  const path = join(folder, `issues-${issues.length}.xlsx`);
  const rows = [['Title', 'Reported by', 'Body'], ...issues.map(({ title, body }) => [title, 'support', body])];
  writeFileSync(path, await writeXlsx({ sheets: [{ name: 'Issues', rows }] }));
  return path;
}

/** Logs in, opens one issue, and saves that as the flow `issue`. */
export async function recordIssue(agent, app) {
  await agent.ok('browser_navigate', { url: app.url('/user/login') });
  await agent.exec(
    { op: 'fill', label: 'Username or Email Address', text: app.user.name },
    { op: 'fill', label: 'Password', text: '{{PASSWORD}}', submit: true },
  );
  await agent.ok('browser_navigate', { url: app.url(`${REPOSITORY}/issues/new`) });
  await agent.exec(
    { op: 'fill', label: 'Title', text: 'Export fails' },
    { op: 'fill', label: 'Leave a comment', text: 'See the log.' },
    { op: 'click', text: 'Create Issue' },
  );
  const inputs = [
    { name: 'title', value: 'Export fails' },
    { name: 'body', value: 'See the log.' },
  ];
  return agent.ok('flow_save', { name: 'issue', from: 4, inputs });
}
