// Moves the progress bar, and loads the report once its job has ended.
const bar = document.querySelector("progress[data-job]");

async function follow() {
  const response = await fetch(bar.dataset.job).catch(() => null);
  if (!response || response.status >= 500) return setTimeout(follow, 3000);
  const job = await response.json();
  if (!["queued", "running"].includes(job.state)) return location.reload();
  bar.value = job.progress;
  setTimeout(follow, 400);
}

follow();
