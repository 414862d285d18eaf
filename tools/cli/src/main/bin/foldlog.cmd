@echo off
rem Starts foldlog from the jars beside this directory. FOLDLOG_JAVA_OPTS adds JVM options.
setlocal
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
"%java%" -XX:+UseSerialGC -XX:-UsePerfData -Dsun.misc.unsafe.memory.access=allow %FOLDLOG_JAVA_OPTS% -jar "%~dp0..\foldlog-cli.jar" %*
exit /b %errorlevel%
