// A small application of the two usual kinds, which keeps what it receives.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { scratch } from '../harness/client.js';
import { startSite } from '../harness/site.js';

const escaped = (value) => value.replace(/[&<>"]/g, (each) => `&#${each.charCodeAt(0)};`);

/** `office.look` changes how the pages are written; `office.delay` slows the answer to each write. */
export async function startOffice() {
  const office = { invoices: [], approved: [], delay: 0, look: { button: 'Save', reversed: false, style: 'a' } };
  const html = (response, body, status = 200) =>
    response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(`<title>Office</title>${body}`);
  const fields = ({ customer = '', amount = '' } = {}) => {
    const field = (label, name, value) =>
      `<label class=${office.look.style}>${label} <input id=${office.look.style}-${name} name=${name} value="${escaped(value)}"></label>`;
    const all = [field('Customer', 'customer', customer), field('Amount', 'amount', amount)];
    return `${(office.look.reversed ? all.reverse() : all).join('')}<button>${office.look.button}</button>`;
  };
  async function receive(request) {
    const invoice = Object.fromEntries(new URLSearchParams(await text(request)));
    const valid = /^\d+(\.\d+)?$/.test(invoice.amount);
    if (valid) office.invoices.push(invoice);
    await new Promise((resolve) => setTimeout(resolve, office.delay));
    return { invoice, valid, number: 1000 + office.invoices.length };
  }
  const site = await startSite({
    /** Posts its form, and shows it again with the reason if it is turned down. */
    async '/classic'(request, response) {
      const form = (invoice) => `<h1>New invoice</h1><form method=post>${fields(invoice)}</form>`;
      if (request.method === 'GET') return html(response, form());
      const { invoice, valid, number } = await receive(request);
      if (!valid) return html(response, `<p>The amount must be a number.</p>${form(invoice)}`);
      return html(
        response,
        `<p>Invoice <b id=number>${number}</b> was filed for ${escaped(invoice.customer)}.</p>${form()}`,
      );
    },
    /** Sends its form by script, and gets a 200 whether it is accepted or not. */
    '/single': (_, response) =>
      html(
        response,
        `<form onsubmit="fetch('/api', { method: 'POST', body: new URLSearchParams(new FormData(this)) })
          .then((reply) => reply.text()).then((said) => (out.textContent = said)); return false">${fields()}</form><p id=out></p>`,
      ),
    '/api': async (request, response) =>
      response.end((await receive(request)).valid ? 'Gespeichert' : 'Nicht gespeichert'),
    '/orders'(_, response) {
      const row = (id, at) => `<tr><td>March ${at + 1}<td>Shop ${at}<td>${id}<td><button
        onclick="fetch('/approve?id=${id}', { method: 'POST' }).then(() => (out.textContent = 'Approved ${id}'))">Approve</button>`;
      html(response, `<table>${['A-17', 'A-170', 'A-1', 'B-17'].map(row).join('')}</table><p role=status id=out></p>`);
    },
    '/approve': (request, response) => response.end(String(office.approved.push(request.url.split('=')[1]))),
  });
  return Object.assign(office, { site, url: (path) => site.url(path), [Symbol.asyncDispose]: () => site.close() });
}

/** Enters one invoice by refs, as an agent would, and saves that as the flow `invoice`. */
export async function recordInvoice(server, office, path = '/classic') {
  const { text } = await server.ok('browser_navigate', { url: office.url(path) });
  const ref = (name) => new RegExp(`(@\\d+) \\[\\w+\\] "${name}"`).exec(text)[1];
  await server.ok('browser_type', { ref: ref('Customer'), text: 'First Ltd' });
  await server.ok('browser_type', { ref: ref('Amount'), text: '12.50' });
  await server.ok('browser_click', { ref: ref('Save') });
  office.invoices.length = 0;
  const inputs = [
    { name: 'customer', value: 'First Ltd' },
    { name: 'amount', value: '12.50' },
  ];
  return server.ok('flow_save', { name: 'invoice', inputs, overwrite: true });
}

export function rowsFile(content, name = 'rows.csv') {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

export const invoiceRows = (count) =>
  rowsFile(
    `customer,amount\n${Array.from({ length: count }, (_, at) => `Customer ${at + 1},${at + 1}.25\n`).join('')}`,
  );
