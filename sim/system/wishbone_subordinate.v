// A Wishbone subordinate. A pipelined one stalls, and has several transfers in flight. A classic
// one may answer in the very cycle in which it is asked. After an ERR, CYC must drop. It then
// either forgets the transfers that it has taken, or goes on answering them whatever CYC does.
module flitwright_tb_wishbone_subordinate #(
  parameter [8*40-1:0] NAME = "",
  parameter INDEX = 0,
  parameter ADDRESS = 32,
  parameter SIZE = 2,
  parameter PIPELINED = 1,
  parameter [63:0] BASE = 0,
  parameter [63:0] LAST = 0
) (
  input wire clk, reset,
  input wire cyc, stb, we,
  input wire [ADDRESS-1:0] adr,
  input wire [(1 << SIZE)-1:0] sel,
  input wire [(8 << SIZE)-1:0] dat_w,
  output reg [(8 << SIZE)-1:0] dat_r,
  output reg ack = 1'b0,
  output reg err = 1'b0,
  output reg stall = 1'b0
);
  localparam RING = 32;
  localparam LONGEST_SILENCE = 31;  // before an answer that comes after its cycle has ended

  reg [(8 << SIZE)+1:0] answers [0:RING-1];
  reg [ADDRESS-1:0] address [0:RING-1];
  // The transfers before number `abandoned` belong to cycles that have ended.
  integer taken = 0, done = 0, abandoned = 0, silence = 0, t, k;
  reg [(8 << SIZE)-1:0] data;
  reg is_faulty, has_failed = 1'b0;

  flitwright_tb_prng #(.SALT(2 * INDEX)) prng ();
  flitwright_tb_store #(NAME, SIZE, BASE, LAST, 0, 1) store ();
  flitwright_tb_watch #(NAME, 2 + ADDRESS + (9 << SIZE)) request (
    clk, reset, stb, err || (PIPELINED ? !stall : ack), {cyc, we, adr, sel, dat_w}
  );

  task take;
    begin
      store.access(adr, we, sel, dat_w, data, is_faulty);
      answers[taken % RING] = {!is_faulty, is_faulty, data};
      address[taken % RING] = adr;
      taken = taken + 1;
    end
  endtask

  always @(posedge clk) if (!reset) begin
    if ((stb || (done < taken && abandoned < taken)) && cyc !== 1'b1)
      scoreboard.fail(NAME, "illegal", "CYC is low too soon", adr);
    if (has_failed && cyc !== 1'b0) scoreboard.fail(NAME, "illegal", "CYC stays high after ERR", adr);
    if (ack || err) done = done + 1;
    if (PIPELINED && stb && !stall) take;
    has_failed = cyc && err;
    if (has_failed) begin
      for (t = done; t < taken; t = t + 1)
        for (k = 0; k < 1 << SIZE; k = k + 1) scoreboard.abandon(address[t % RING] + k);
      abandoned = taken;
      if (prng.below(2) == 0) done = taken;
    end
    silence = ack || err ? 0 : silence + 1;
    stall <= prng.chance(options.stall);
  end

  // Half a cycle later, so that an answer can follow from this cycle's request.
  always @(negedge clk) if (!reset) begin
    if (!PIPELINED && stb && done == taken) take;
    {ack, err, dat_r} <= {2'b00, {(8 << SIZE){1'bx}}};
    if (done < taken)
      if (!prng.chance(options.pause) || (done < abandoned && silence == LONGEST_SILENCE))
        {ack, err, dat_r} <= answers[done % RING];
  end
endmodule
