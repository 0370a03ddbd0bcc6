#Requires -RunAsAdministrator
<#
.SYNOPSIS
Installs the sensor agent, and starts it whenever an account signs in. Run it again to upgrade.
.DESCRIPTION
It asks for the sensor's token, unless GAITID_TOKEN is set or an earlier installation holds one.
.EXAMPLE
.\install-sensor.ps1 -Url https://gaitid.example.org -CaFile E:\ca.pem -Wheels E:\wheels -Account kiosk
#>
param(
    # The service, or each of its replicas.
    [Parameter(Mandatory)] [string[]] $Url,
    # A private authority's certificate.
    [string] $CaFile,
    # A folder of wheels, for a PC with no internet. Without it, gaitid is built from this repository.
    [string] $Wheels,
    # The account that the PC signs in to.
    [string] $Account = "$env:USERDOMAIN\$env:USERNAME",
    # A 64-bit Python, 3.11 or later, installed for all users.
    [string] $Python = 'python'
)
$ErrorActionPreference = 'Stop'

function Invoke-Checked($Command, $Arguments) {
    & $Command @Arguments
    if ($LASTEXITCODE) { throw "'$Command $Arguments' failed with status $LASTEXITCODE." }
}

$task = 'gaitid sensor'
$program = Join-Path $env:ProgramFiles 'gaitid'
$state = Join-Path $env:ProgramData 'gaitid'
$settingsFile = Join-Path $state 'settings.json'
$installedPython = Join-Path $program 'Scripts\python.exe'
if ($CaFile) { $CaFile = Convert-Path -LiteralPath $CaFile }
if ($Wheels) { $Wheels = Convert-Path -LiteralPath $Wheels }

$token = $env:GAITID_TOKEN
if (-not $token -and (Test-Path $settingsFile)) {
    $token = (Get-Content -Raw -Encoding UTF8 $settingsFile | ConvertFrom-Json).GAITID_TOKEN
}
if (-not $token) {
    $token = [Net.NetworkCredential]::new('', (Read-Host -AsSecureString "The sensor's token")).Password
}

if (Get-ScheduledTask -TaskName $task -ErrorAction SilentlyContinue) {
    Stop-ScheduledTask -TaskName $task
    # Stopping a task leaves its children running. What they have spooled stays on disk.
    Get-Process | Where-Object Path -EQ $installedPython | Stop-Process -Force -PassThru | Wait-Process
}

Invoke-Checked $Python @('-m', 'venv', '--clear', $program)
$repository = Convert-Path -LiteralPath (Join-Path $PSScriptRoot '..\..')
$source = if ($Wheels) { '--no-index', '--find-links', $Wheels, 'gaitid[kinect]' }
          else { '--constraint', (Join-Path $repository 'constraints.txt'), "$repository[kinect]" }
Invoke-Checked $installedPython (@('-m', 'pip', 'install', '--disable-pip-version-check') + $source)
$runner = Copy-Item -PassThru (Join-Path $PSScriptRoot 'run-sensor.ps1') $program

# The token and the spool are for that account, the administrators and the system alone.
New-Item -ItemType Directory -Force $state | Out-Null
Invoke-Checked icacls @($state, '/inheritance:r', '/grant:r', "${Account}:(OI)(CI)M",
    '*S-1-5-32-544:(OI)(CI)F', '*S-1-5-18:(OI)(CI)F')
$settings = @{ GAITID_URL = $Url -join ' '; GAITID_TOKEN = $token; GAITID_SPOOL_DIR = Join-Path $state 'spool' }
$authority = Join-Path $state 'ca.pem'
if ($CaFile -and $CaFile -ne $authority) { Copy-Item -LiteralPath $CaFile $authority }
if (Test-Path $authority) { $settings.GAITID_CA_FILE = $authority }
$settings | ConvertTo-Json | Set-Content -Encoding UTF8 $settingsFile

Invoke-Checked powercfg @('/change', 'standby-timeout-ac', '0')
& $runner.FullName -Doctor

$arguments = "-NoProfile -ExecutionPolicy Bypass -WindowStyle Hidden -File `"$($runner.FullName)`""
$registration = @{
    TaskName  = $task
    Action    = New-ScheduledTaskAction -Execute 'powershell.exe' -Argument $arguments
    Trigger   = New-ScheduledTaskTrigger -AtLogOn -User $Account
    Principal = New-ScheduledTaskPrincipal -UserId $Account -LogonType Interactive
    # By default a task runs at low priority, and is ended after three days or on battery power.
    Settings  = New-ScheduledTaskSettingsSet -Priority 4 -ExecutionTimeLimit ([TimeSpan]::Zero) `
        -AllowStartIfOnBatteries -DontStopIfGoingOnBatteries
}
Register-ScheduledTask @registration -Force | Out-Null
Start-ScheduledTask -TaskName $task
"Installed. The agent runs while $Account is signed in, and logs to $(Join-Path $state 'agent.log')."
