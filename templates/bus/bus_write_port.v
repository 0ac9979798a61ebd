// A manager's W handshake and B channel on a shared bus. It has one write in flight, so its ID stays
// here and there is always room for the response. A write without a link is answered here, after
// its last beat: with OKAY if it is mapped (a write of no bytes), and else with DECERR.
module <{ style.prefix }>_bus_write_port #(
  parameter S = 2,  // subordinates
  parameter ID = 1,
  parameter BURSTS = 1  // 0: the data goes with the command, and not through here
) (
  input  wire           clk_i,
  input  wire           <{ style.reset }>,
  input  wire           starts_i,  // active_i rises in the next cycle
  input  wire           active_i,
  input  wire [S-1:0]   link_i,
  input  wire [ID-1:0]  id_i,      // with starts_i
  input  wire           empty_i,   // with starts_i: it is mapped, but gets no link
  input  wire           wvalid_i,
  output wire           wready_o,
  input  wire           wlast_i,
  output wire           wvalid_o,
  input  wire           wready_i,
  input  wire [S-1:0]   bvalid_i,
  input  wire [2*S-1:0] bresp_i,
  output reg            bvalid_o,
  input  wire           bready_i,
  output reg  [ID-1:0]  bid_o,
  output reg  [1:0]     bresp_o
);

  localparam [1:0] OKAY = 2'd0, DECERR = 2'd3;

  reg open_q, empty_q;
  reg [1:0] resp;

  wire is_open = BURSTS != 0 && open_q;
  wire arrives = |(link_i & bvalid_i) | (active_i & ~|link_i & ~is_open);

  assign wvalid_o = wvalid_i & is_open;
  assign wready_o = wready_i & is_open;

  always @* begin : select
    integer k;
    resp = empty_q ? OKAY : DECERR;
    for (k = 0; k < S; k = k + 1) resp = resp & (bresp_i[2*k +: 2] | {2{~link_i[k]}});
  end

  always @(posedge clk_i) begin
    if (!active_i) {bid_o, empty_q} <= {id_i, empty_i};
    if (!bvalid_o) bresp_o <= resp;
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      open_q <= 1'b0;
      bvalid_o <= 1'b0;
    end else begin
      open_q <= starts_i | (open_q & ~(wvalid_i & wready_i & wlast_i));
      bvalid_o <= bvalid_o ? ~bready_i : arrives;
    end
  end

endmodule
