/* What sheet_open has found out about a sheet. A column that it lacks is -1. */
#pragma once

#include "class/sheet.h"
#include "class/table.h"

struct Sheet {
    Table *table;
    GPtrArray *rows; /* the students' rows of the table */
    bool is_moodle;  /* otherwise Canvas */
    const Row *header;
    int key;     /* the platform's number */
    int details; /* the end of the columns that say who a student is */
    int mark, feedback;
    double maximum; /* NAN if the sheet names none */
    char decimal_mark;
};
