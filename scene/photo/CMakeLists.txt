target_sources(rastrum_core PRIVATE
    aim.c blank.c calibration.c outliers.c photographer.c subject.c tripod.c)
