@echo off
title MIC Dashboard
if not exist "%~dp0python\python.exe" goto not_unpacked

rem -I keeps out the settings and packages of any other Python on this computer.
"%~dp0python\python.exe" -I "%~dp0python\start.py"
if %errorlevel% equ 0 exit /b 0
echo MIC Dashboard has stopped. The lines above say why, and "Read me.txt" may help.
pause
exit /b 1

:not_unpacked
echo Unpack the zip first: right-click it, and choose "Extract All".
echo Then double-click this file in the new folder.
pause
exit /b 1
