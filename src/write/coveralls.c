/* coveralls.c - a job for Coveralls' API. It holds no token: the uploader adds that. Coveralls' own
 * reporter reads only "source_files", so the rest is for those who post the file themselves. */
#include <inttypes.h>
#include <md5.h>

#include "covfold/base/json_text.h"
#include "covfold/base/outfile.h"
#include "covfold/base/text.h"
#include "covfold/write/outputs.h"
#include "line_branches.h"

/* Every line up to the last takes an element, so a stray line number must not size the output. */
enum { MOST_LINES = 10 * 1000 * 1000 };

enum fact { FACT_BUILD, FACT_JOB, FACT_COMMIT, FACT_BRANCH, FACT_PULL_REQUEST, FACTS };

/* Each fact is the first of its variables that is set. */
static const struct service {
    const char *variable, *name;
    const char *facts[FACTS][2];
} services[] = {
    /* clang-format off */
    { "GITHUB_ACTIONS", "github",
      { { "GITHUB_RUN_ID" }, { "GITHUB_JOB", "GITHUB_RUN_ID" }, { "GITHUB_SHA" },
        { "GITHUB_HEAD_REF", "GITHUB_REF_NAME" }, { "GITHUB_REF" } } },
    { "GITLAB_CI", "gitlab-ci",
      { { "CI_PIPELINE_IID" }, { "CI_JOB_ID" }, { "CI_COMMIT_SHA" },
        { "CI_COMMIT_REF_NAME" }, { "CI_MERGE_REQUEST_IID" } } },
    { "JENKINS_URL", "jenkins",
      { { "BUILD_NUMBER" }, { "BUILD_ID", "BUILD_NUMBER" }, { "GIT_COMMIT" },
        { "BRANCH_NAME", "GIT_BRANCH" }, { "CHANGE_ID" } } },
    { "CIRCLECI", "circleci",
      { { "CIRCLE_WORKFLOW_ID" }, { "CIRCLE_BUILD_NUM" }, { "CIRCLE_SHA1" },
        { "CIRCLE_BRANCH" }, { "CIRCLE_PULL_REQUEST" } } },
    { "TRAVIS", "travis-ci",
      { { "TRAVIS_BUILD_NUMBER" }, { "TRAVIS_JOB_ID" }, { "TRAVIS_COMMIT" },
        { "TRAVIS_BRANCH" }, { "TRAVIS_PULL_REQUEST" } } },
    { "BUILDKITE", "buildkite",
      { { "BUILDKITE_BUILD_NUMBER" }, { "BUILDKITE_JOB_ID" }, { "BUILDKITE_COMMIT" },
        { "BUILDKITE_BRANCH" }, { "BUILDKITE_PULL_REQUEST" } } },
    { "TF_BUILD", "Azure Pipelines",
      { { "BUILD_BUILDID" }, { "BUILD_BUILDID" }, { "BUILD_SOURCEVERSION" },
        { "BUILD_SOURCEBRANCHNAME" }, { "SYSTEM_PULLREQUEST_PULLREQUESTNUMBER" } } },
    /* Coveralls' own names, for any other service. */
    { "CI_NAME", NULL,
      { { "CI_BUILD_NUMBER" }, { "CI_JOB_ID" }, { "CI_COMMIT_ID" },
        { "CI_BRANCH" }, { "CI_PULL_REQUEST" } } },
    /* clang-format on */
};

/* Coveralls' own variables, which win over a service's. */
static const char *const overrides[FACTS] = {
    "COVERALLS_SERVICE_NUMBER", "COVERALLS_SERVICE_JOB_ID", "COVERALLS_GIT_COMMIT",
    "COVERALLS_GIT_BRANCH",     "COVERALLS_PULL_REQUEST",
};

struct report {
    struct diag *diag;
    const struct output_subject *subject;
};

static struct span variable(const char *name)
{
    const char *value = name ? getenv(name) : NULL;

    return span_of(value ? value : "");
}

static struct span either(struct span first, struct span second)
{
    return first.size > 0 ? first : second;
}

/* From "12", "refs/pull/12/merge" or an address that ends in "/pull/12". Other builds have
 * "false" or a branch there. */
static struct span pull_request_number(struct span value)
{
    const char *pull = span_find_last(value, SPAN("/pull/"));
    struct span digits = pull ? span_between(pull + strlen("/pull/"), span_end(value)) : value;

    digits.size =
        span_starts_with(value, SPAN("refs/heads/")) ? 0 : strspn(digits.data, "0123456789");
    return digits;
}

static void add_known(struct buffer *out, const char *key, struct span value)
{
    if (value.size > 0)
        json_put_text(out, key, value);
}

static void add_service(struct buffer *out, const struct service *service)
{
    struct span facts[FACTS];
    struct span name = service->name ? span_of(service->name) : variable(service->variable);

    for (enum fact fact = 0; fact < FACTS; fact++)
        facts[fact] = either(variable(overrides[fact]), either(variable(service->facts[fact][0]),
                                                               variable(service->facts[fact][1])));
    add_known(out, "service_name", either(variable("COVERALLS_SERVICE_NAME"), name));
    add_known(out, "service_number", facts[FACT_BUILD]);
    add_known(out, "service_job_id", facts[FACT_JOB]);
    add_known(out, "service_pull_request", pull_request_number(facts[FACT_PULL_REQUEST]));
    add_known(out, "commit_sha", facts[FACT_COMMIT]);
    if (facts[FACT_COMMIT].size == 0)
        return;
    json_put_start(out, "git", '{');
    json_put_start(out, "head", '{');
    json_put_text(out, "id", facts[FACT_COMMIT]);
    buffer_add_char(out, '}');
    add_known(out, "branch", facts[FACT_BRANCH]);
    buffer_add_char(out, '}');
}

static void add_head(struct buffer *out, int64_t timestamp)
{
    static const struct service no_service;
    static const char *const noes[] = { "", "0", "false" };
    const struct service *service = services, *end = services + COUNT_OF(services);

    while (service < end && variable(service->variable).size == 0)
        service++;
    json_put_start(out, NULL, '{');
    json_put_text(out, "run_at", span_of(time_text(timestamp).text));
    add_service(out, service < end ? service : &no_service);
    add_known(out, "flag_name", variable("COVERALLS_FLAG_NAME"));
    if (!span_is_one_of(variable("COVERALLS_PARALLEL"), noes, COUNT_OF(noes)))
        json_put_word(out, "parallel", "true");
    json_put_break(out, 1);
    json_put_start(out, "source_files", '[');
}

static void add_digest(struct buffer *out, const struct report *report, const struct file *file)
{
    struct buffer bytes = { 0 };
    const char *failure =
        sources_read_to_publish(report->subject->sources, file->identity, true, &bytes);
    struct span source = buffer_span(&bytes);
    char digest[MD5_DIGEST_STRING_LENGTH];

    if (failure)
        diag_warn(
            report->diag, FAULT_SOURCE, (struct place){ .file = file->path.text },
            "cannot read the source (%s), so it has no digest for Coveralls; see --source-root",
            failure);
    else
        json_put_text(out, "source_digest",
                      span_of(MD5Data((const uint8_t *)source.data, source.size, digest)));
    buffer_free(&bytes);
}

static void add_lines(struct buffer *out, const struct report *report, const struct file *file)
{
    const struct section *all = file->all;
    size_t at = section_seek_line(all, 1), end = section_seek_line(all, MOST_LINES + 1);
    uint64_t source_lines;
    bool is_read =
        sources_count_lines(report->subject->sources, file->identity->location, &source_lines);
    uint64_t last = MAX(source_lines, end > 0 ? all->lines.items[end - 1].number : 0);

    if (end < all->lines.count)
        diag_warn(report->diag, FAULT_RANGE, (struct place){ .file = file->path.text },
                  "the counts after line %d are left out for Coveralls", MOST_LINES);
    else if (is_read && last > source_lines)
        diag_warn(report->diag, FAULT_RANGE, (struct place){ .file = file->path.text },
                  "Coveralls gets counts beyond line %" PRIu64 ", where the source ends; measure "
                  "these sources again",
                  source_lines);
    json_put_start(out, "coverage", '[');
    for (uint64_t number = 1; number <= last; number++) {
        if (at < end && all->lines.items[at].number == number)
            json_put_number(out, NULL, all->lines.items[at++].count);
        else
            json_put_word(out, NULL, "null");
    }
    buffer_add_char(out, ']');
}

/* Four numbers each, in one flat list. */
static void add_branches(struct buffer *out, const struct section *all)
{
    uint64_t id = 0;

    json_put_start(out, "branches", '[');
    for (size_t i = 0; i < all->branches.count; i++) {
        const struct branch *branch = &all->branches.items[i];

        id = branch_plain_id(all, i, id);
        if (branch->flags & BRANCH_UNREACHABLE)
            continue;
        json_put_number(out, NULL, branch->line);
        json_put_number(out, NULL, (uint32_t)branch_plain_block(branch));
        json_put_number(out, NULL, id);
        json_put_number(out, NULL, branch->count);
    }
    buffer_add_char(out, ']');
}

static void render_file(void *context, size_t index, unsigned worker, struct buffer *out)
{
    const struct report *report = context;
    const struct file *file = report->subject->coverage->files.items[index];

    (void)worker;
    buffer_add_string(out, index > 0 ? ",\n  {" : "\n  {");
    json_put_text(out, "name", span_of(file->identity->from_repository));
    add_digest(out, report, file);
    add_lines(out, report, file);
    if (file->totals.of[METRIC_BRANCHES].found > 0)
        add_branches(out, file->all);
    buffer_add_char(out, '}');
}

static bool write_job(const struct runtime *rt, const char *path,
                      const struct output_subject *subject)
{
    struct outfile *out = outfile_open(rt, path);
    struct buffer head = { 0 };

    if (!out)
        return false;
    add_head(&head, subject->timestamp);
    outfile_write(out, buffer_span(&head));
    buffer_free(&head);
    outfile_write_parts(out, subject->coverage->files.count, render_file,
                        &(struct report){ rt->diag, subject });
    outfile_write(out, SPAN("]}\n"));
    return outfile_close(out);
}

const struct output_format coveralls_output = { .needs = NEEDS_FROM_TOP, .write = write_job };
