# Records an installation in a TDL file, through `foldlog pipe`: tclsh installer.tcl FILE NAME
lassign $argv file name

proc json {text} {
    return "\"[string map {\\ \\\\ \" \\\" \n \\n \r \\r \t \\t} $text]\""
}

proc request {op collection key value} {
    puts $::foldlog "{\"op\":\"$op\",\"collection\":\"$collection\",\"key\":[json $key],\"value\":$value}"
    set reply [gets $::foldlog]
    if {![string match "\{\"ok\":true*" $reply]} {
        error $reply
    }
}

set foldlog [open |[list foldlog pipe $file --actor $name 2>@stderr] r+]
fconfigure $foldlog -buffering line -encoding utf-8

request merge INSTALLER $name {{"-keep_events":5}}
for {set n 1} {$n <= 20} {incr n} {
    after 100 ;# The real work.
    set record "{\"\$tag\":\"INSTALL-RECORD\",\"-installer\":[json $name],\"-ts\":[clock microseconds]}"
    request put FILEINFO [list "$name module $n.tm"] "{\"\$body\":\[$record\]}"
}
close $foldlog
