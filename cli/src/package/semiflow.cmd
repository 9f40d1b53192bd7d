@echo off
rem Runs Semiflow on Windows. The heap is set by SEMIFLOW_JAVA_OPTIONS, such as -Xmx8g.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
"%JAVA%" "@%~dp0java.options" -XX:MaxRAMPercentage=85 %SEMIFLOW_JAVA_OPTIONS% -jar "%~dp0..\share\semiflow.jar" %*
exit /b %ERRORLEVEL%
