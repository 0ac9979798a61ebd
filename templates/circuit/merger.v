// Merges the packet plane and the circuit plane at a destination. A set-up flit on the packet plane
// stands for the circuit's packet, which keeps the two in order. The beat that reserved the circuit
// is accepted and dropped; only then does the source send the set-up flit, so it never comes first.
module <{ style.prefix }>_merger #(
  parameter WIDTH = 3,
  parameter SETUP = 1  // the bit that marks a set-up flit
) (
  input  wire             clk_i,
  input  wire             <{ style.reset }>,
  input  wire             packet_valid_i,
  output wire             packet_ready_o,
  input  wire [WIDTH-1:0] packet_flit_i,
  input  wire             circuit_valid_i,
  output wire             circuit_ready_o,
  input  wire [WIDTH-1:0] circuit_flit_i,
  output wire             valid_o,
  input  wire             ready_i,
  output wire [WIDTH-1:0] flit_o
);

  reg held_q;      // a circuit ends here
  reg open_q;      // its set-up flit has come
  reg dropping_q;  // that flit is still to be taken

  wire opens = ~open_q & packet_valid_i & packet_flit_i[SETUP];
  wire closes = open_q & circuit_valid_i & ready_i & circuit_flit_i[WIDTH-1];

  assign valid_o = open_q ? circuit_valid_i : packet_valid_i & ~packet_flit_i[SETUP];
  assign flit_o = open_q ? circuit_flit_i : packet_flit_i;
  assign packet_ready_o = open_q ? dropping_q : ready_i;
  assign circuit_ready_o = open_q ? ready_i : ~held_q;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) {held_q, open_q, dropping_q} <= 3'b000;
    else begin
      held_q <= (held_q | circuit_valid_i) & ~closes;
      open_q <= (open_q | opens) & ~closes;
      dropping_q <= opens & ~ready_i;
    end
  end

endmodule
