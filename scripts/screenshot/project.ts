// The files and pictures of a small shop, before and after its tasks.
import { paint } from '../../test/support/pictures.ts';

const total = (body) => `/** The price of a cart, in cents. */
export function total(items, discount = 0) {
${body}
}
`;

export const FILES = {
  'package.json': '{ "type": "module" }\n',
  'README.md': '# Shop\n\nPrices are in cents.\n',
  'src/total.js': total(`  let sum = 0;
  for (const item of items) sum += item.price;
  return sum * (1 - discount);`),
  'src/format.js': 'export function format(cents) {\n  return cents / 100;\n}\n',
  'test/total.js': `import assert from 'node:assert';
import { total } from '../src/total.js';
assert.equal(total([{ price: 333, count: 3 }], 0.1), 899);
`,
};

export const NEAT = total(`  let sum = 0;
  for (const { price, count } of items) sum += price * count;
  return Math.round(sum * (1 - discount));`);

export const LONGER = total(`  const lines = items.map(lineTotal);
  const sum = lines.reduce((a, b) => a + b, 0);
  return Math.round(sum * (1 - discount));
}

function lineTotal({ price, count = 1 }) {
  return price * count;`);

export const FORMAT = `export function format(cents, currency = 'EUR', locale = 'en') {
  return new Intl.NumberFormat(locale, { style: 'currency', currency }).format(cents / 100);
}
`;

/** A shopping bag on nothing. */
export function bag(colour) {
  return paint(256, 256, (x, y) => {
    const isBody = y > 90 && y < 226 && Math.abs(x - 128) < 62 + (y - 90) / 8;
    const isHandle = y <= 90 && Math.abs(Math.hypot(x - 128, y - 82) - 36) < 6;
    return isBody || isHandle ? colour : [0, 0, 0, 0];
  });
}

export function hills() {
  return paint(600, 340, (x, y) => {
    if (y > 260 + 22 * Math.sin(x / 70)) return [38, 70, 83];
    if (y > 215 + 30 * Math.sin(x / 110 + 2)) return [42, 130, 128];
    if (Math.hypot(x - 410, y - 150) < 46) return [255, 240, 200];
    return [240, 130 + y / 3, 100 + y / 5];
  });
}
