name: Clear the desktop
description: Closes the first-run screen and the prompts that hold the foreground on the Windows 11 runner
runs:
  using: composite
  steps:
    - if: runner.os == 'Windows' && runner.arch == 'ARM64'
      shell: pwsh
      run: |
        $policy = 'HKLM:\SOFTWARE\Policies\Microsoft\Windows\OOBE'
        if (-not (Test-Path $policy)) { New-Item $policy -Force | Out-Null }
        Set-ItemProperty $policy -Name DisablePrivacyExperience -Value 1 -Type DWord
        # Closing the first-run screen opens the Start menu and a prompt to update WSL, so there are several rounds.
        $names = 'WWAHost', 'FirstLogonAnim', 'wsl', 'OneDrive', 'StartMenuExperienceHost', 'SearchHost'
        foreach ($round in 1..3) {
          Get-Process | Where-Object Name -In $names | Stop-Process -Force -ErrorAction SilentlyContinue
          Start-Sleep -Seconds 5
        }
