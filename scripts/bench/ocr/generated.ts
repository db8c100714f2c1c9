// Pages that look like programs' windows, made from a seed.

const WORDS =
  `File Edit View Help Save Open Close Cancel Apply Delete Insert Format Tools Window Search Replace Settings
Account Billing Profile Export Import Print Preview Refresh Upload Download Archive Inbox Drafts Filter Install Library
Invoice Quantity Shipping Payment Network Display Keyboard Privacy Security Update History Bookmarks Toolbar Zoom Undo
Redo Copy Paste Select All New Next Back Finish Yes No OK Details Options Language Project Quick Weekly Journal Owner
Status Pending Failed Online Volume Battery Calendar Message Reply Forward Folder Rename Properties Layer Image`.split(
    /\s+/,
  );
const SMALL_WORDS = 'the of to as in for with your a new all now will be is not from this on'.split(' ');
const CHINESE =
  `文件 编辑 查看 帮助 保存 打开 关闭 取消 确定 删除 设置 搜索 账户 导出 打印 刷新 上传 下载 网络 显示 隐私 更新 历史记录
新建文件夹 用户名 密码 登录 提交订单 购物车 系统通知`.split(/\s+/);
const FONTS = ['DejaVu Sans', 'Liberation Sans', 'Noto Sans CJK SC', 'Liberation Serif', 'Liberation Mono'];
const THEMES = [
  { page: '#ffffff', panel: '#f3f4f6', ink: '#1f2328', soft: '#656d76', line: '#d0d7de', accent: '#0969da' },
  { page: '#1e1e1e', panel: '#2d2d30', ink: '#d4d4d4', soft: '#9d9d9d', line: '#474747', accent: '#2f81d6' },
  { page: '#f6f5f4', panel: '#e4e1dd', ink: '#2e3436', soft: '#6f7375', line: '#bfb8b1', accent: '#c2410c' },
  { page: '#0d1b2a', panel: '#1b263b', ink: '#e0e1dd', soft: '#8fa3bf', line: '#415a77', accent: '#2a9d8f' },
];
const ICONS = [
  'M2 3h5l1 2h6v8H2z',
  'M7 2a5 5 0 1 0 .01 0M11 11l4 4',
  'M8 1l2 5h5l-4 3 2 6-5-4-5 4 2-6-4-3h5z',
  'M1 8l7-6 7 6M3 7v7h10V7',
  'M1 3h14v10H1zM1 3l7 6 7-6',
];

/** What is done to a screen to make it hard to read. */
export const HARDSHIPS = ['blurred', 'faint', 'enlarged', 'textured'] as const;
export type Hardship = (typeof HARDSHIPS)[number];

function texture(seed: number): string {
  const noise = `<feTurbulence baseFrequency="${[0.03, 0.12, 0.4][seed % 3]}" numOctaves="3" seed="${seed}"/>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="480" height="480"><filter id="n">${noise}</filter><rect width="480" height="480" filter="url(#n)" opacity=".7"/></svg>`;
  return `body{background-image:url("data:image/svg+xml,${encodeURIComponent(svg)}")}header,nav,section{background:none}`;
}

export function randomFrom(seed: number): (below: number) => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** Taller than the screen, so that it scrolls, and with a closed `<dialog>`. */
export function generatedPage(seed: number, hardship?: Hardship): string {
  const random = randomFrom(seed);
  const pick = <T>(list: readonly T[]) => list[random(list.length)] as T;
  const some = (least: number, most: number, make: () => string, between = '') =>
    Array.from({ length: least + random(most - least + 1) }, make).join(between);
  const mixed = random(3) === 0;
  const word = () => (mixed && random(3) === 0 ? pick(CHINESE) : pick(WORDS));
  const label = () => some(1, 2, word, ' ');
  const sentence = () => `${word()} ${some(3, 7, () => (random(2) ? pick(SMALL_WORDS) : word().toLowerCase()), ' ')}.`;
  const value = () =>
    pick([
      () => String(random(1000)),
      () => `$${random(900)}.${10 + random(90)}`,
      () => `20${10 + random(20)}-0${1 + random(9)}-${10 + random(19)}`,
      () => `${random(100)}%`,
      () => `${random(500)} KB`,
      () => `${pick(WORDS).toLowerCase()}${pick(['.txt', '.pdf', '@example.com', '_v2.png'])}`,
      label,
      label,
    ])();
  const icon = () => `<svg viewBox="0 0 16 16"><path d="${pick(ICONS)}"/></svg>`;
  const buttons = () => `<p>${some(2, 4, () => `<button class="b${random(3)}">${label()}</button>`)}</p>`;
  const field = () =>
    `<p class="row"><span>${label()}:</span><span class="field">${random(3) ? value() : ''}</span></p>`;
  const row = (cell: string, make: () => string) => `<tr>${some(4, 4, () => `<${cell}>${make()}</${cell}>`)}</tr>`;
  const parts = [
    () => `<table class="t${random(2)}">${row('th', word)}${some(3, 7, () => row('td', value))}</table>`,
    () => some(2, 4, field) + buttons(),
    () => `${some(2, 3, () => `<p>${sentence()}</p>`)}<p><a>${label()}</a></p>`,
    () => some(3, 5, () => `<p class="row"><input type="${pick(['checkbox', 'radio'])}"><span>${label()}</span></p>`),
    () => `<p class="row tabs">${some(3, 4, () => `<span>${word()}</span>`)}</p><small>${sentence()}</small>`,
  ];
  const { page, panel, ink, soft, line, accent } = THEMES[seed % THEMES.length] ?? pick(THEMES);
  const hard = {
    blurred: 'html{filter:blur(.8px)}',
    faint: 'body{opacity:.3}',
    enlarged: 'html{zoom:2.6}main{grid-template-columns:1fr}',
    textured: texture(seed),
  };
  return `<!doctype html><meta charset="utf-8"><style>
    body{margin:0;background:${page};color:${ink};font:${11 + random(6)}px "${FONTS[seed % FONTS.length]}"}
    header,.row{display:flex;align-items:center;gap:.5em} header{background:${panel};padding:6px;gap:${1 + random(8) / 10}em}
    nav{position:absolute;width:190px;padding:0 10px;background:${panel}} a{color:${accent};text-decoration:underline}
    main{margin-left:220px;display:grid;grid-template-columns:repeat(3,1fr);gap:${20 + random(90)}px 24px;padding:16px}
    section{border:1px solid ${line};border-radius:6px;padding:4px 16px 12px;white-space:nowrap;overflow:hidden}
    svg{width:16px;height:16px;fill:none;stroke:${soft};stroke-width:1.5} small{color:${soft};font-size:11px}
    button{font:inherit;color:inherit;background:${panel};border:1px solid ${line};padding:5px 12px;margin-right:6px}
    .b1{background:${accent};color:#fff;border:0;border-radius:4px} .b2{border-radius:2em;background:none}
    .field{border:1px solid ${soft};width:16em;height:1.4em;padding:3px 6px;background:${page}}
    table{border-collapse:collapse} td,th{padding:3px .7em;text-align:left} .t0 td,.t0 th{border:1px solid ${line}}
    .t1 tr:nth-child(odd){background:${panel}} .tabs{gap:1.4em;border-bottom:1px solid ${line};padding-bottom:6px}
    dialog{position:fixed;top:40%;background:${panel};color:inherit;border:1px solid ${soft};padding:8px 24px}
    ${hardship ? hard[hardship] : ''}</style>
    <header>${some(6, 10, () => `<span>${word()}</span>`)}</header><header>${some(5, 9, icon)}</header>
    <nav>${some(8, 18, () => `<p class="row">${icon()}<span>${label()}</span></p>`)}</nav>
    <main>${some(30, 30, () => `<section><h3>${label()}</h3>${pick(parts)()}</section>`)}</main>
    <dialog><h2>${label()}</h2><p>${sentence()}</p>${field()}${buttons()}</dialog>`;
}
