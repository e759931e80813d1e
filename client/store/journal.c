/* A journal is a header and then records of one size, so a crash can only leave a short last
 * record, which is cut off. */
#include "client/store/journal.h"

#include "client/store/profiles.h"
#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    JOURNAL_MAGIC = 0x4A4C4350, /* "PCLJ" */
    JOURNAL_VERSION = 1,
    JOURNAL_MAX_BYTES = 64 * 1024 * 1024,
    HEADER_BYTES = 22,
    RECORD_BYTES = 58,
};

struct Journal {
    char path[PATH_SIZE];
    int descriptor; /* -1 after a failed write */
    int record_count;
};

static bool journal_path(char out[PATH_SIZE], const char *key, Error *err)
{
    uint64_t hash = 0;
    for (const char *c = key; *c; c++)
        hash = random_mix(hash + (uint8_t)*c + 1);
    char home[PATH_SIZE], folder[PATH_SIZE], name[32];
    text_format(name, sizeof name, "%016" PRIx64 ".journal", hash);
    return profile_data_folder(home, err) && path_join(folder, home, "unfinished", err) &&
           folder_make(folder, err) && path_join(out, folder, name, err);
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
    return !in->failed && isfinite(record->latitude_deg + record->longitude_deg + record->grade +
                                   record->elevation_m + record->distance_m + record->speed_mps);
}

static void read_contents(const Buffer *bytes, JournalContents *out)
{
    Reader in = reader_over(bytes->data, bytes->size);
    if (read_u32(&in) != JOURNAL_MAGIC || read_u8(&in) != JOURNAL_VERSION)
        return;
    out->start_unix_s = (int64_t)read_u64(&in);
    out->on_earth = read_u8(&in);
    out->lap_length_m = read_f64(&in);
    out->records = memory_zeroed(reader_remaining(&in) / RECORD_BYTES + 1, sizeof(FitRecord));
    /* A power cut can leave zeros at the end, which do not move time on. */
    for (FitRecord *record = out->records; read_record(&in, record); record++) {
        if (record->time_s <= (out->record_count ? record[-1].time_s : -1))
            break;
        out->record_count++;
    }
}

Journal *journal_open(const char *key, JournalContents *earlier, Error *err)
{
    *earlier = (JournalContents){0};
    Journal journal = {0};
    if (!journal_path(journal.path, key, err))
        return NULL;
    Buffer bytes = {0};
    if (file_read(journal.path, JOURNAL_MAX_BYTES, &bytes, NULL)) {
        read_contents(&bytes, earlier);
        buffer_free(&bytes);
    }
    journal.record_count = earlier->record_count;
    off_t size = journal.record_count ? HEADER_BYTES + journal.record_count * RECORD_BYTES : 0;
    journal.descriptor = open(journal.path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (journal.descriptor >= 0 && ftruncate(journal.descriptor, size) == 0)
        return memory_copy(&journal, sizeof journal);
    file_error(err, "write", journal.path);
    if (journal.descriptor >= 0)
        close(journal.descriptor);
    return NULL;
}

void journal_extend(Journal *journal, const JournalContents *contents)
{
    if (journal->descriptor < 0 || contents->record_count <= journal->record_count)
        return;
    Buffer bytes = {0};
    if (journal->record_count == 0) {
        write_u32(&bytes, JOURNAL_MAGIC);
        write_u8(&bytes, JOURNAL_VERSION);
        write_u64(&bytes, contents->start_unix_s);
        write_u8(&bytes, contents->on_earth);
        write_f64(&bytes, contents->lap_length_m);
    }
    while (journal->record_count < contents->record_count)
        write_record(&bytes, &contents->records[journal->record_count++]);
    if (!file_write_all(journal->descriptor, bytes.data, bytes.size)) {
        close(journal->descriptor);
        journal->descriptor = -1;
    }
    buffer_free(&bytes);
}

void journal_close(Journal *journal, bool keep)
{
    if (!journal)
        return;
    if (journal->descriptor >= 0)
        close(journal->descriptor);
    if (!keep || journal->record_count == 0)
        unlink(journal->path);
    free(journal);
}
