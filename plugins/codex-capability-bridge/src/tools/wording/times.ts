const ISO_TIME = /\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z/g;

const twoDigits = (count: number): string => String(count).padStart(2, '0');

/** As 4:07, or 1:04:07. */
export function clock(ms: number): string {
  const seconds = Math.max(Math.floor(ms / 1000), 0);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const head = hours > 0 ? `${hours}:${twoDigits(minutes % 60)}` : minutes;
  return `${head}:${twoDigits(seconds % 60)}`;
}

/** In the user's time zone: as 14:05 today, and else as Mar 3 14:05. */
export function localTime(iso: string): string {
  const date = new Date(iso);
  const time = `${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
  if (date.toDateString() === new Date().toDateString()) return time;
  return `${date.toLocaleDateString('en-US', { month: 'short', day: 'numeric' })} ${time}`;
}

/** The bridge's own messages give times in UTC. */
export function withLocalTimes(message: string): string {
  return message.replace(ISO_TIME, localTime);
}
