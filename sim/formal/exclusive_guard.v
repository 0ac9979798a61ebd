// Exclusive accesses whose IDs share a monitor. The claims are about one arbitrary monitor.
module proof #(`PARAMETERS) (
  input wire clk, any_read, any_write, read_taken, write_taken, exokay, any_written,
  input wire [15:0] any_index, input wire [INDEX+OWNER:0] any_read_command,
  input wire [INDEX+OWNER+1:0] any_beat
);
  wire rst, read, read_ready, read_lock, read_offered;
  wire write, write_ready, write_lock, write_offered, last, fails, open;
  wire [INDEX-1:0] read_index, write_index;
  wire [OWNER-1:0] read_owner, write_owner;
  wire [INDEX+OWNER:0] command;
  wire [15:0] index;
  reg is_outstanding = 0, has_monitor = 0, is_checked = 0;
  reg [OWNER-1:0] owner = 0;
  reset start (clk, rst);
  any_of #(1 << INDEX) monitors (clk, rst, any_index, index);

  sender #(INDEX + OWNER + 1) reads (
    clk, rst, any_read, any_read_command, read, read_ready, {read_lock, read_index, read_owner}
  );
  sender #(INDEX + OWNER + 2) writes (clk, rst, any_write, any_beat, write, write_ready, {last, command});
  packets #(0, INDEX + OWNER + 1) bursts (
    clk, rst, write_ready, last, command, , {write_lock, write_index, write_owner}, open
  );
  given #("only a write that was sent is answered") rule (clk);
  wire written = any_written && is_outstanding;

  `BLOCK block (
    `CLOCKING, .read_valid_i(read), .read_ready_o(read_ready), .read_lock_i(read_lock),
    .read_index_i(read_index), .read_owner_i(read_owner), .read_valid_o(read_offered),
    .read_ready_i(read_taken), .write_valid_i(write), .write_ready_o(write_ready),
    .write_lock_i(write_lock), .write_last_i(last), .write_index_i(write_index),
    .write_owner_i(write_owner), .write_valid_o(write_offered), .write_ready_i(write_taken),
    .fails_o(fails), .exokay_i(exokay), .written_i(written)
  );

  wire is_exclusive = write_offered && write_lock;
  always @(posedge clk) if (!rst) begin
    if (read_ready && read_lock && read_index == index) owner <= read_owner;
    is_outstanding <= is_outstanding ? !written : write_ready && write_lock && last;
    has_monitor <= has_monitor || exokay;
    // A write that was asked for before the first EXOKAY cannot be that read's.
    if (!write && !open && !is_outstanding) is_checked <= has_monitor;
  end

  holds #("an exclusive write fails unless its owner armed the monitor last") guards (
    clk, rst, !(is_exclusive && write_index == index && is_checked) || fails == (write_owner != owner)
  );
  holds #("no other write fails, and none does if there are no monitors")
    spares (clk, rst, !(write_offered && fails) || (write_lock && has_monitor));
  holds #("no exclusive access goes on while an exclusive write is under way") alone (
    clk, rst, !(is_exclusive && is_outstanding)
      && !(read_offered && read_lock && (is_exclusive || is_outstanding || (open && write_lock)))
  );
  holds #("an ordinary access never waits")
    passes (clk, rst, (read_lock || read_offered == read) && (write_lock || write_offered == write));
  handshake read_port (clk, rst, read_offered, read_taken, 1'b0);
  handshake write_port (clk, rst, write_offered, write_taken, fails);
  happens #("an exclusive write fails") failed (clk, rst, write_ready && fails);
  happens #("an exclusive write passes") passed (clk, rst, write_ready && write_lock && is_checked && !fails);
endmodule
