#include "checkers/grading/promela/census.h"

#include "promela/analysis/features.h"

static void count_in(const PmlSequence *sequence, bool in_loop, Census *census)
{
    pml_each (stmt, *sequence) {
        census->has_assertions |= stmt->kind == PML_ASSERT;
        if (pml_find_among(&stmt->operands, pml_is_run, NULL))
            census->processes += 1 + in_loop;
        pml_each (branch, stmt->branches)
            count_in(branch, in_loop || stmt->kind == PML_DO || stmt->kind == PML_FOR, census);
    }
}

Census census_of(const PmlModel *model)
{
    Census census = {0};
    pml_each (process, model->processes) {
        census.processes += process->kind == PML_INIT       ? 1
                            : process->kind == PML_PROCTYPE ? process->instances
                                                            : 0;
        census.uses_timeout |= (pml_features(process) & PML_USES_TIMEOUT) != 0;
        count_in(&process->body, false, &census);
    }
    return census;
}
