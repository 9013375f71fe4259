# The same as "npm run setup". See .\setup.ps1 --help.
# Keep to ASCII, and to the syntax of Windows PowerShell 5.1.
$node = Get-Command node -CommandType Application -ErrorAction SilentlyContinue | Select-Object -First 1
if (-not $node -or [int](& $node.Path --version).TrimStart('v').Split('.')[0] -lt 20) {
    [Console]::Error.WriteLine('Node 20 or newer is needed on PATH. Install it from https://nodejs.org, and run this again.')
    exit 1
}
# 5.1 lets the backslash that ends a completed folder name escape the closing quote.
$forwarded = @($args | ForEach-Object { "$_" -replace '( .*)\\$', '$1' })
& $node.Path (Join-Path $PSScriptRoot 'plugins/codex-capability-bridge/server.mjs') setup @forwarded
exit $LASTEXITCODE
