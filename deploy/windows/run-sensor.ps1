# Keeps the sensor agent running with the settings that install-sensor.ps1 saved. -Doctor checks them instead.
param([switch] $Doctor)
$ErrorActionPreference = 'Stop'

$state = Join-Path $env:ProgramData 'gaitid'
$python = Join-Path $PSScriptRoot 'Scripts\python.exe'
$log = Join-Path $state 'agent.log'

$settings = Get-Content -Raw -Encoding UTF8 (Join-Path $state 'settings.json') | ConvertFrom-Json
foreach ($setting in $settings.PSObject.Properties) { Set-Item "env:$($setting.Name)" $setting.Value }

if ($Doctor) {
    & $python -m gaitid sensor doctor
    return
}
while ($true) {
    # A log that someone has open must not keep the agent from starting.
    Move-Item -Force $log "$log.previous" -ErrorAction SilentlyContinue
    Start-Process $python '-m gaitid sensor kinect' -NoNewWindow -Wait -RedirectStandardError $log -ErrorAction Continue
    Start-Sleep -Seconds 10
}
