# check-math must fail on each kind of bad row, and pass the same good row however it was saved.
function(expect status summary table)
    file(WRITE ${SCRATCH}/table.tsv "${table}")
    execute_process(COMMAND ${CHECK_MATH} ${SCRATCH} RESULT_VARIABLE result OUTPUT_VARIABLE output
                    ERROR_QUIET)
    if(NOT result EQUAL status OR NOT output MATCHES "${summary}\n$")
        message(SEND_ERROR "'${table}' gave status ${result} and: ${output}")
    endif()
endfunction()

set(good "MathHelper.Min\t1.0 2.0\t1.0")
expect(0 "2 passed, 0 failed" "${good}\r\n\r\n${good}")
expect(2 "0 passed, 0 failed" "")
foreach(bad
        "MathHelper.Cube\t2.0\t8.0"
        "MathHelper.Min\t1.0 2.0\t1.0001"
        "MathHelper.Min\t1.0 2.0\tnan"
        "MathHelper.Min\t1.0 2.0\t1.0 1.0"
        "MathHelper.Min\t1.0 2.0 3.0\t1.0"
        "MathHelper.Min\t1.0 2,0\t1.0"
        "MathHelper.Min 1.0 2.0 1.0"
        "Vector2.Normalize\t0.0 0.0\t0.0 0.0"
        "Point.Add\t1000000 0 1 0\t1000000 0"
        "Point.ToString\t1 2\t{X:1 Y:3}")
    expect(1 "1 passed, 1 failed" "${bad}\n${good}\n")
endforeach()
