/* A journal is a header and then records of one size, so a crash can only leave a short last
 * record, which is written over. */
#include "client/store/journal.h"

#include "client/platform/loop.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER "unfinished"
#define ENDING ".journal"

enum {
    JOURNAL_MAGIC = 0x4A4C4350, /* "PCLJ" */
    JOURNAL_VERSION = 1,
    JOURNAL_MAX_BYTES = 64 * 1024 * 1024,
    HEADER_BYTES = 34 + RIDE_TITLE_SIZE,
    RECORD_BYTES = 64,
    FILE_NAME_SIZE = 32,
    GOING_BACK_MAX_S = 2 * 24 * 3600,
};

struct Journal {
    char path[PATH_SIZE];
    OpenFile *file;
    bool has_failed;
    int written, settled;
};

static char *file_name(char out[FILE_NAME_SIZE], const char *key)
{
    return text_format(out, FILE_NAME_SIZE, "%016" PRIx64 ENDING, random_hash(key));
}

static bool journal_path(Profile profile, char out[PATH_SIZE], const char *key, Error *err)
{
    char folder[PATH_SIZE], name[FILE_NAME_SIZE];
    return profile_data_path(profile, folder, FOLDER, err) && storage_make_folder(folder, err) &&
           path_join(out, folder, file_name(name, key), err);
}

static void write_header(Buffer *out, const JournalContents *contents)
{
    write_u32(out, JOURNAL_MAGIC);
    write_u8(out, JOURNAL_VERSION);
    write_u64(out, contents->start_unix_s);
    write_f64(out, contents->lap_length_m);
    write_f64(out, contents->ftp_w);
    write_u8(out, contents->on_earth);
    write_u8(out, contents->from_trainer);
    write_u8(out, contents->is_event);
    write_u8(out, contents->was_saved);
    write_u8(out, contents->has_more);
    buffer_append(out, contents->title, RIDE_TITLE_SIZE);
}

static void write_record(Buffer *out, const FitRecord *record)
{
    write_u32(out, record->time_s);
    write_f64(out, record->latitude_deg);
    write_f64(out, record->longitude_deg);
    write_f64(out, record->elevation_m);
    write_f64(out, record->grade);
    write_f64(out, record->distance_m);
    write_f64(out, record->speed_mps);
    write_u16(out, record->power_w);
    write_u16(out, record->cadence_rpm);
    write_u16(out, record->heart_rate_bpm);
    write_u32(out, record->paused_s);
    write_u8(out, record->draft_pct);
    write_u8(out, record->ends_lap);
}

static bool read_record(Reader *in, FitRecord *record)
{
    record->time_s = (int32_t)read_u32(in);
    record->latitude_deg = read_f64(in);
    record->longitude_deg = read_f64(in);
    record->elevation_m = read_f64(in);
    record->grade = read_f64(in);
    record->distance_m = read_f64(in);
    record->speed_mps = read_f64(in);
    record->power_w = (int16_t)read_u16(in);
    record->cadence_rpm = (int16_t)read_u16(in);
    record->heart_rate_bpm = (int16_t)read_u16(in);
    record->paused_s = (int32_t)read_u32(in);
    record->draft_pct = read_u8(in);
    record->ends_lap = read_u8(in);
    return !in->failed && isfinite(record->latitude_deg + record->longitude_deg + record->grade +
                                   record->elevation_m + record->distance_m + record->speed_mps);
}

static void read_contents(const Buffer *bytes, JournalContents *out)
{
    Reader in = reader_over(bytes->data, bytes->size);
    if (read_u32(&in) != JOURNAL_MAGIC || read_u8(&in) != JOURNAL_VERSION)
        return;
    out->start_unix_s = (int64_t)read_u64(&in);
    out->lap_length_m = read_f64(&in);
    out->ftp_w = read_f64(&in);
    out->on_earth = read_u8(&in);
    out->from_trainer = read_u8(&in);
    out->is_event = read_u8(&in);
    out->was_saved = read_u8(&in);
    out->has_more = read_u8(&in);
    const char *title = (const char *)read_bytes(&in, RIDE_TITLE_SIZE);
    if (!title || !memchr(title, 0, RIDE_TITLE_SIZE) || !(out->ftp_w >= 1) ||
        (uint64_t)out->start_unix_s > UINT32_MAX)
        return;
    text_copy_clean(out->title, sizeof out->title, title);
    out->records = memory_zeroed(reader_remaining(&in) / RECORD_BYTES + 1, sizeof(FitRecord));
    /* A power cut can leave zeros at the end, which do not move time on. */
    for (FitRecord *record = out->records; read_record(&in, record); record++) {
        if (record->time_s <= (out->record_count ? record[-1].time_s : -1))
            break;
        out->record_count++;
    }
}

static Journal *open_path(const char *path, JournalContents *earlier, Error *err)
{
    *earlier = (JournalContents){0};
    Journal journal = {.file = storage_open(path, err)};
    if (!journal.file)
        return NULL;
    text_copy(journal.path, sizeof journal.path, path);
    Buffer bytes = {0};
    if (storage_read(path, JOURNAL_MAX_BYTES, &bytes, NULL)) {
        read_contents(&bytes, earlier);
        buffer_free(&bytes);
    }
    journal.written = journal.settled = earlier->record_count;
    return memory_copy(&journal, sizeof journal);
}

/* A rider who moves to a second program takes the journal along, so it need not be ours alone. */
Journal *journal_open(Profile profile, const char *key, JournalContents *earlier, Error *err)
{
    char path[PATH_SIZE];
    *earlier = (JournalContents){0};
    return journal_path(profile, path, key, err) ? open_path(path, earlier, err) : NULL;
}

bool journal_has_key(const Journal *journal, const char *key)
{
    char name[FILE_NAME_SIZE];
    return strcmp(strrchr(journal->path, '/') + 1, file_name(name, key)) == 0;
}

bool journal_is_in_use(Profile profile, const char *key)
{
    char path[PATH_SIZE];
    bool exists = journal_path(profile, path, key, NULL) && storage_kind(path) == STORED_FILE;
    OpenFile *file = exists ? storage_open(path, NULL) : NULL;
    bool is_in_use = file && !storage_is_ours_alone(file);
    storage_close(file);
    return is_in_use;
}

static void put(Journal *journal, Buffer *bytes, size_t offset)
{
    journal->has_failed |= !storage_put(journal->file, offset, bytes->data, bytes->size);
    buffer_free(bytes);
}

void journal_extend(Journal *journal, const JournalContents *contents, int settled)
{
    if (journal->has_failed || contents->record_count == 0 ||
        (contents->record_count <= journal->written && settled <= journal->settled))
        return;
    Buffer bytes = {0};
    JournalContents going_on = *contents;
    going_on.has_more = true;
    write_header(&bytes, &going_on);
    put(journal, &bytes, 0);
    int first = settled > journal->settled ? journal->settled : journal->written;
    for (int i = first; i < contents->record_count; i++)
        write_record(&bytes, &contents->records[i]);
    put(journal, &bytes, HEADER_BYTES + (size_t)first * RECORD_BYTES);
    journal->written = contents->record_count;
    journal->settled = settled;
}

void journal_mark_saved(Journal *journal, JournalContents *contents)
{
    Buffer bytes = {0};
    contents->was_saved = true;
    contents->has_more = false;
    write_header(&bytes, contents);
    put(journal, &bytes, 0);
}

void journal_close(Journal *journal, bool keep)
{
    if (!journal)
        return;
    if (!keep)
        storage_remove(journal->path);
    storage_close(journal->file);
    free(journal);
}

/* One that cannot be read may be a later version's, and is left alone. */
static Journal *open_if_unfinished(const char *path, int *skipped, JournalContents *out)
{
    JournalContents contents;
    Journal *journal = open_path(path, &contents, NULL);
    bool is_interrupted = journal && storage_is_ours_alone(journal->file);
    bool is_unfinished = is_interrupted && contents.has_more && contents.record_count >= 2;
    if (is_unfinished && (*skipped)-- == 0) {
        *out = contents;
        return journal;
    }
    bool is_stale = !is_unfinished && is_interrupted && contents.record_count > 0 &&
                    loop_unix_ms() / 1000 - contents.start_unix_s > GOING_BACK_MAX_S;
    journal_close(journal, !is_stale);
    free(contents.records);
    return NULL;
}

Journal *journal_open_unfinished(Profile profile, int skipped, JournalContents *contents)
{
    char folder[PATH_SIZE], path[PATH_SIZE];
    int count = 0;
    StoredEntry *entries = profile_data_path(profile, folder, FOLDER, NULL)
                               ? storage_list(folder, &count, NULL)
                               : NULL;
    Journal *found = NULL;
    for (int i = 0; i < count && !found; i++) {
        const char *ending = strrchr(entries[i].name, '.');
        if (ending && strcmp(ending, ENDING) == 0 && path_join(path, folder, entries[i].name, NULL))
            found = open_if_unfinished(path, &skipped, contents);
    }
    free(entries);
    return found;
}
